import {
  type AttachmentProperties,
  type AttachmentType,
  blueprintSchemaOf,
  type PropertiesOf,
  type RecreatableType,
} from '../../core/catalog/remedies.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import type {
  Attachment,
  Backup,
  Blueprint,
  Fence,
  RestoreJournal,
  RestoreOutcome,
} from '../../core/model/ports/remedies.ts';
import { isAwsError, unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

export type Tags = Record<string, string>;

export interface Work<Properties> {
  session: AwsSession;
  /** The physical id. */
  id: string;
  /** Reads the policy that it has now. */
  livePolicy(): Promise<string | undefined>;
  properties: Properties;
  attachments: Attachment[];
  /** Every write goes through this. It rejects with a `NotYet` on the errors named as passing. */
  write(action: string, call: () => Promise<unknown>, ...passingErrors: string[]): Promise<void>;
}

/** A declared setting or an attachment that takes a call of its own. */
export interface Setting {
  name: string;
  /** Undefined where the service hides it: it is then written, and not reported as lacking. */
  isSet(): Promise<boolean | undefined>;
  set(): Promise<void>;
}

export interface Restorer {
  /** False if it is gone for good. */
  restore(work: Work<Blueprint['properties']>): Promise<boolean>;
  /** The declared settings that it lacks. Undefined if it is gone, or still to be deleted. */
  lacks(work: Work<Blueprint['properties']>): Promise<string[] | undefined>;
}

export interface Recreator<Type extends RecreatableType> {
  /** The tags of whatever holds the name now, or undefined if nothing does. */
  tags(work: Work<PropertiesOf<Type>>, ownTags: Tags): Promise<Tags | undefined>;
  /** One call that creates and tags, so that no crash can leave an untagged resource of ours. */
  create(work: Work<PropertiesOf<Type>>, tags: Tags): Promise<void>;
  fromBackup?: {
    /** Gives undefined once what holds the name is this restore's own, and takes settings. */
    restore(
      work: Work<PropertiesOf<Type>>,
      backup: Backup,
      journal: RestoreJournal,
    ): Promise<RestoreOutcome | undefined>;
    /** In place of the usual ones, since a restore takes less than a creation does. */
    settings(work: Work<PropertiesOf<Type>>, tags: Tags): Promise<Iterable<Setting>>;
  };
  /** In the order of writing: what protects comes before what opens. Set only on a resource that has our tag. */
  settings?(work: Work<PropertiesOf<Type>>): Iterable<Setting> | Promise<Iterable<Setting>>;
}

export const unsupported = (what: string) => new UnwedgeError('BadTemplate', `Unwedge cannot bring back ${what}.`);

export function parse<Properties>({ type, properties }: Blueprint): Properties {
  const parsed = blueprintSchemaOf(type)?.safeParse(properties);
  if (!parsed?.success) throw unsupported(`${type} with these properties`);
  return parsed.data as Properties;
}

/** The attachments of these types, each with its properties parsed. */
export function attached<Type extends AttachmentType>({ attachments }: Work<unknown>, ...types: Type[]) {
  return attachments.flatMap((attachment) => {
    const type = types.find((one) => one === attachment.type);
    if (!type) return [];
    return [{ ...attachment, properties: parse<AttachmentProperties<Type>>(attachment) }];
  });
}

/** Marks the policy that keeps everyone out of a resource until it is whole. */
export const SEAL = 'UnwedgeIsStillMakingThis';

export const sealingPolicy = (statement: object): string =>
  JSON.stringify({
    Version: '2012-10-17',
    Statement: [{ Sid: SEAL, Effect: 'Deny', Principal: { AWS: '*' }, ...statement }],
  });

/** The service is not ready for the next step, and will be without anyone's help. */
export class NotYet extends Error {}

export function fencedWrite(fence: Fence): Work<unknown>['write'] {
  return async (action, call, ...passingErrors) => {
    await fence();
    const outcome = await unlessError(action, passingErrors, () =>
      call().then(
        () => true,
        (error: unknown) => Promise.reject(asUnknownPrincipal(action, error) ?? error),
      ),
    );
    if (!outcome) throw new NotYet();
  };
}

export const toTagList = (tags: Tags) => Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));

export const fromTagList = (list: { Key?: string; Value?: string }[] = []): Tags =>
  Object.fromEntries(list.map(({ Key = '', Value = '' }) => [Key, Value]));

/** SQS and SNS take every attribute as text. */
export const asAttributes = (values: Record<string, string | number | boolean | undefined>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]])),
  );

/** A role made seconds ago has not reached the other services, and only the message tells that from a bad setting. */
const REFUSALS: Record<string, RegExp> = {
  // SQS
  InvalidAttributeValue: /parameter Policy/,
  // SNS and ECR
  InvalidParameterException: /Principal ?not ?found|Invalid repository policy/i,
  // Lambda
  InvalidParameterValueException:
    /cannot be assumed|execution role does not have permissions|invalid for CreateGrant|principal was invalid/,
  // S3, IAM and DynamoDB
  MalformedPolicy: /Invalid principal/,
  MalformedPolicyDocumentException: /Invalid principal/,
  ValidationException: /Invalid principal/,
};

/** Undefined for any other error. A role that is gone for good is refused in the same words. */
function asUnknownPrincipal(action: string, cause: unknown): UnwedgeError | undefined {
  if (!isAwsError(cause, ...Object.keys(REFUSALS)) || !REFUSALS[cause.name]?.test(cause.message)) return undefined;
  return new UnwedgeError('UnknownPrincipal', `${action} did not accept a role or a policy (${cause.name}).`, {
    cure: 'Check that each role that the resource or its policy names exists, and has the rights it needs.',
    cause,
  });
}
