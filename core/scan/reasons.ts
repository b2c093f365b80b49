import type { FailureEvent } from '../model/failure.ts';
import type { StackEvent } from '../model/stack.ts';

// A reason can quote a secret, so nothing is taken from it but what these fixed shapes recognise.
const HANDLER_CODE =
  /HandlerErrorCode: (NotFound|AccessDenied|AlreadyExists|InvalidRequest|InvalidCredentials|NotUpdatable|NotStabilized|ResourceConflict|Throttling|ServiceLimitExceeded|GeneralServiceException|ServiceInternalError|NetworkFailure|InternalFailure|UnauthorizedTaggingOperation)\b/;
const DENIED_ACTION =
  /(?:not authorized to perform:? |Access denied for operation ')((?:[a-z0-9-]{2,40}:)?[A-Z][A-Za-z0-9]{2,80})\b/;
const DENIED_ROLE = /User: (arn:[a-z-]+:(?:iam|sts)::\d{12}:(?:assumed-role\/[\w+=,.@-]+|(?:role|user)\/[\w+=,.@/-]+))/;

/** Failures that read like a deletion and are something else, each with what to do. The first match gives the cure. */
export const FAILURE_KINDS = [
  {
    code: 'AccessDenied',
    pattern: /not authorized to perform|Access ?denied/i,
    cure: 'The deploy was denied a call. Grant it to the role that deploys, then deploy again.',
  },
  {
    code: 'RoleNotAssumable',
    pattern: /is invalid or cannot be assumed/,
    cure: 'A role could not be assumed. Check that its trust policy names the service that uses it.',
  },
  {
    code: 'SecretKeyNotFound',
    pattern: /Could not find a value associated with JSONKey/,
    cure: 'A secret lacks a JSON key that the template reads. Put the key back, deploy, and only then drop it.',
  },
  {
    code: 'ExportInUse',
    pattern: /cannot be (deleted|updated) as it is in use by/,
    cure: 'Another stack imports an export. Deploy that stack without the import first, then change the export or delete its stack.',
  },
  {
    code: 'NameTaken',
    pattern: /already exists|is already exported by/,
    cure: 'The name is taken, perhaps by something that was retained. Import that, delete it if nothing needs it, or pick another name.',
  },
  {
    code: 'StreamNotFound',
    pattern: /Stream not found|StreamArn was not found/,
    cure: "The table's stream is off, or has a new ARN. Turn it on, and give its users the ARN that it has now.",
  },
  {
    code: 'ProviderSilent',
    pattern: /did not receive a response from your Custom Resource/,
    cure: "A custom resource's provider did not answer. Read its logs, and check that it can reach S3.",
  },
];

export function describeEvent(event: StackEvent): FailureEvent {
  const { id, stackId, logicalId, type, status, at, reason = '' } = event;
  const handlerCode = HANDLER_CODE.exec(reason)?.[1];
  const kinds = FAILURE_KINDS.filter(({ pattern }) => pattern.test(reason)).map(({ code }) => code);
  return {
    id,
    stackId,
    logicalId,
    resourceType: type,
    status,
    at,
    codes: [...new Set(handlerCode ? [handlerCode, ...kinds] : kinds)],
    deniedAction: DENIED_ACTION.exec(reason)?.[1],
    deniedRole: DENIED_ROLE.exec(reason)?.[1],
  };
}

export function cureForEvent({ codes, deniedAction, deniedRole, secretKeys = [] }: FailureEvent): string | undefined {
  if (deniedAction) return `Grant ${deniedAction} to ${deniedRole ?? 'the role that deploys'}, then deploy again.`;
  const cure = FAILURE_KINDS.find(({ code }) => codes.includes(code))?.cure;
  const keys = secretKeys.map(({ secret, key }) => `${key} of ${secret}`);
  return keys.length > 0 ? `${cure} It reads: ${keys.join(', ')}.` : cure;
}
