import { safeTextOf } from '../model/errors.ts';
import { type Fields, own } from '../model/values.ts';
import { POLICY_STATEMENTS } from './attachments.ts';
import { isEmpty } from './compare/absence.ts';
import type { ComparedResource } from './compare-resource.ts';
import type { Unread } from './observe.ts';
import type { Sources } from './sources.ts';

interface Beside {
  /** The resource's own policy, if it has one. Undefined where undeclared access is not looked for. */
  policies?: unknown[];
  /** Properties of which the read says nothing true. */
  hidden: string[];
  unread: Unread[];
}

/** Asks the resource's own service what a read of its properties cannot tell. */
export async function lookBeside(
  { type, physicalId }: ComparedResource,
  { declared, live }: { declared: Fields; live: Fields },
  { services, watchesAccess }: Partial<Sources>,
): Promise<Beside> {
  const beside: Beside = { hidden: [], unread: [] };
  const hide = (property: string, unread?: Unread) => {
    beside.hidden.push(property);
    if (unread) beside.unread.push(unread);
  };
  const fail = (property: string) => (error: unknown) =>
    hide(property, { cause: 'read-failed', detail: safeTextOf(error) });

  if (watchesAccess && services) {
    await services.policyOf(type, physicalId).then((policy) => {
      beside.policies = policy ? [policy] : [];
    }, fail(POLICY_STATEMENTS));
  } else hide(POLICY_STATEMENTS);

  // To a caller who is denied kms:Decrypt, as detection is, a function looks as if its variables had all been removed.
  const hasVariables = (model: Fields) => !isEmpty(own(model.Environment, 'Variables') ?? model.Environment);
  if (type === 'AWS::Lambda::Function' && hasVariables(declared) && isEmpty(own(live.Environment, 'Variables'))) {
    await services?.hidesEnvironment(physicalId).then((isHidden) => {
      if (isHidden) hide('Environment', { cause: 'withheld-right', detail: 'Environment' });
    }, fail('Environment'));
  }
  return beside;
}
