import { type Grant, THROUGH_A_SERVICE } from '../model/grant.ts';
import { OWN_TYPES } from './own-types.generated.ts';
import { HANDLER_READS } from './read-handlers.generated.ts';
import { VALUE_READS } from './value-reads.ts';

export interface ReadStatement {
  Sid: string;
  Effect: 'Allow' | 'Deny';
  Action: string[];
  Resource: string;
}

// IAM allows a managed policy 6,144 characters, not counting white space. The rest is room for the envelope.
const ACTION_CHARACTERS_PER_POLICY = 5_900;

/** What the probes of Unwedge's own need. Fits one managed policy. No tag conditions: they turn "gone" into "denied". */
export function probeStatements(): ReadStatement[] {
  const actions = [...new Set([...OWN_TYPES.values()].flatMap((type) => type.actions))].sort();
  return [
    { Sid: 'ProbeResources', Effect: 'Allow', Action: actions, Resource: '*' },
    {
      Sid: 'NeverReadUsagePlanKeys',
      Effect: 'Deny',
      Action: ['apigateway:GET'],
      Resource: 'arn:*:apigateway:*::/usageplans/*/keys*',
    },
    { Sid: 'NeverListApiKeys', Effect: 'Deny', Action: ['apigateway:GET'], Resource: 'arn:*:apigateway:*::/apikeys' },
  ];
}

/**
 * What Cloud Control's read handlers need, as the statements of several managed policies. Attach all or none: the
 * first takes back from the others' wildcards whatever reads values or data. It denies that on every resource, so the
 * role that holds these cannot also be the one that reads Unwedge's own table or bucket.
 */
export function cloudControlPolicies(): ReadStatement[][] {
  const policiesOf = (Sid: string, Effect: ReadStatement['Effect'], actions: string[]) =>
    splitBySize(actions).map((Action) => [{ Sid, Effect, Action, Resource: '*' }]);
  return [
    ...policiesOf('NeverReadValuesOrData', 'Deny', VALUE_READS),
    ...policiesOf('ReadThroughCloudControl', 'Allow', ['cloudformation:GetResource', ...HANDLER_READS]),
  ];
}

/** The scan role's denials, sparing just the resources on which a repair is granted that very read. */
export function denialsBeside(grants: Grant[]): object[] {
  const granting = (pattern: string) => {
    const matcher = new RegExp(`^${pattern.replaceAll('*', '.*')}$`);
    return grants.filter(({ Action }) => Action.some((action) => matcher.test(action)));
  };
  const needed = VALUE_READS.filter((action) => granting(action).length > 0);
  const indirect = needed.filter((action) =>
    granting(action).every(({ Condition }) => Condition === THROUGH_A_SERVICE),
  );
  const direct = { BoolIfExists: { 'aws:ViaAWSService': 'false' } };
  return [
    { Effect: 'Deny', Action: VALUE_READS.filter((action) => !needed.includes(action)), Resource: '*' },
    ...needed
      .filter((action) => !indirect.includes(action))
      .map((action) => ({ Effect: 'Deny', Action: action, NotResource: granting(action).flatMap((g) => g.Resource) })),
    ...(indirect.length > 0 ? [{ Effect: 'Deny', Action: indirect, Resource: '*', Condition: direct }] : []),
  ];
}

function splitBySize(actions: string[]): string[][] {
  const groups: string[][] = [];
  let room = 0;
  for (const action of actions) {
    const size = `"${action}",`.length;
    if (size > room) {
      groups.push([]);
      room = ACTION_CHARACTERS_PER_POLICY;
    }
    groups.at(-1)?.push(action);
    room -= size;
  }
  return groups;
}
