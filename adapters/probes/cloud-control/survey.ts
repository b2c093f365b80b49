import { OWN_TYPES } from '../../../core/catalog/own-types.generated.ts';
import { storesData } from '../../../core/catalog/stored-data.ts';
import { type Unprobeable, whyUnprobeable } from '../../../core/catalog/unprobeable.ts';
import { isHarmlessRead } from '../../../core/catalog/value-reads.ts';
import { memoized } from '../../../core/model/once.ts';
import type { Presence, ProbeTarget } from '../../../core/model/ports/prober.ts';
import { classifyAwsError, isAwsError } from '../../aws/errors.ts';
import type { AwsSession } from '../../aws/session.ts';
import { NotProbeable, present } from '../runner/answer.ts';
import { createReadQueue } from '../runner/read-queue.ts';
import type { ServiceSurvey } from '../runner/service-survey.ts';
import { createdIn } from './created.ts';
import { cloudControlIdentifier } from './identifier.ts';

const CALL = 'CloudControl GetResource';

const CAUSES: Record<Unprobeable, NotProbeable['reason']> = {
  custom: 'cannot-be-probed',
  'no-resource': 'cannot-be-probed',
  unexpanded: 'cannot-be-probed',
  'unknown-type': 'unsupported-type',
  'no-read-handler': 'unsupported-type',
  'secret-read': 'secret-read',
};

/** The handler was denied an action that detection must never hold, such as `kms:Decrypt` on a key of the owner's. */
function wasRefusedByDesign(error: unknown): boolean {
  if (!(error instanceof Error) || classifyAwsError(error).kind !== 'denied') return false;
  const action = /not authorized to perform:? ([\w-]+:\w+)/.exec(error.message)?.[1];
  return action !== undefined && !isHarmlessRead(action);
}

/** `onRead` gets the live properties of each resource that was found, as `getResource` gives them. */
export function surveyCloudControl(
  session: AwsSession,
  onRead?: (target: ProbeTarget, model: string | undefined) => void,
): ServiceSurvey {
  const unsupported = new Set<string>();

  async function read(target: ProbeTarget): Promise<Presence> {
    const refusal = whyUnprobeable(target.type);
    if (refusal) throw new NotProbeable(CAUSES[refusal]);
    if (unsupported.has(target.type)) throw new NotProbeable('unsupported-type');
    const genericIdentifier = cloudControlIdentifier(target, session.place);
    if (genericIdentifier === undefined) throw new NotProbeable('unresolved-identifier');
    // Loaded here, as a stack often holds nothing but types that are refused above.
    const { getResource } = await import('./get-resource.ts');
    try {
      const model = await getResource(session, target.type, genericIdentifier);
      onRead?.(target, model);
      const created = storesData(target.type) === 'yes' || target.singly ? createdIn(model) : undefined;
      return { ...present({ created }), genericIdentifier };
    } catch (error) {
      if (isAwsError(error, 'ResourceNotFoundException')) return notFound(target, genericIdentifier);
      if (wasRefusedByDesign(error)) throw new NotProbeable('withheld-right');
      // Cloud Control's own refusal of an identifier with the wrong number of parts.
      if (isAwsError(error, 'ValidationException')) throw new NotProbeable('unresolved-identifier');
      if (!isAwsError(error, 'UnsupportedActionException', 'TypeNotFoundException')) throw error;
      unsupported.add(target.type);
      throw new NotProbeable('unsupported-type');
    }
  }

  async function notFound(target: ProbeTarget, genericIdentifier: string): Promise<Presence> {
    const evidence = `${CALL} answered ResourceNotFoundException`;
    const answer = { state: 'not-found-generically', genericIdentifier, evidence } as const;
    if (OWN_TYPES.has(target.type)) return answer;
    const witness = await (await import('./witness.ts')).askCloudFormation(session, target);
    if (!witness) return answer;
    return witness === 'deleted'
      ? { ...answer, isVouched: true, evidence: `${evidence}, and CloudFormation's drift detection said DELETED` }
      : { ...answer, isDisputed: true, evidence: `${evidence}, but CloudFormation's drift detection found it` };
  }

  // Each type's handler needs permissions of its own, and one that lacks them must not stop the others.
  const queueOf = memoized((_type: string) => createReadQueue());

  const gateOf = ({ type, gate }: ProbeTarget) => (whyUnprobeable(type) ? undefined : gate);
  return (targets) =>
    Promise.all(targets.map((target) => queueOf(target.type).read(CALL, CALL, () => read(target), gateOf(target))));
}
