import { UNNAMED_ENTRY } from '../model/finding.ts';
import { parsedJson } from '../model/parsed-json.ts';
import { type Fields, listOf, own } from '../model/values.ts';
import { unresolvedCause } from '../template/unresolved.ts';
import { POLICY_STATEMENTS } from './attachments.ts';
import { compareProperties } from './compare/compare.ts';
import { type Comparison, isSame, merge, SAME, type Surroundings } from './compare/comparison.ts';
import { parsedLive } from './compare/documents.ts';
import { isPolicy } from './compare/policy.ts';

/** Lists whose entries grant access. Left out of a template, they mean "none", not "whatever the service likes". */
const ACCESS_LISTS = new Map([
  ['AWS::IAM::Role', ['Policies', 'ManagedPolicyArns']],
  ['AWS::IAM::User', ['Policies', 'ManagedPolicyArns', 'Groups']],
  ['AWS::IAM::Group', ['Policies', 'ManagedPolicyArns']],
  ['AWS::EC2::SecurityGroup', ['SecurityGroupIngress', 'SecurityGroupEgress']],
]);
/** What EC2 gives a group that declares no egress. */
const DEFAULT_EGRESS = [
  { IpProtocol: '-1', CidrIp: '0.0.0.0/0' },
  { IpProtocol: '-1', CidrIpv6: '::/0' },
];

/** Makes the comparison report any entry of those lists that nothing declares. */
export function watchingLists(given: Fields, around: Surroundings): [Fields, Surroundings] {
  const watched = ACCESS_LISTS.get(around.type) ?? [];
  const declared = { ...Object.fromEntries(watched.map((name) => [name, []])), ...given };
  const attached = { ...around.attached };
  if (watched.includes('SecurityGroupEgress') && listOf(given.SecurityGroupEgress).length === 0) {
    attached.SecurityGroupEgress = [...DEFAULT_EGRESS, ...listOf(attached.SecurityGroupEgress)];
  }
  return [declared, { ...around, watched, attached }];
}

export const isPolicyStatement = ({ path }: { path: string }): boolean => path.startsWith(`${POLICY_STATEMENTS}.`);

/** Policies among the live properties that the template leaves out. An endpoint's limits access, and grants none. */
export function undeclaredPolicies(declared: Fields, live: Fields, { type, schema }: Surroundings): unknown[] {
  if (type === 'AWS::EC2::VPCEndpoint') return [];
  const isPolicyOrHoldsOne = (value: unknown) => [value, own(value, 'PolicyDocument')].map(parsedLive).filter(isPolicy);
  return Object.entries(live)
    .filter(([name]) => declared[name] === undefined && !schema.readOnly.includes(name))
    .flatMap(([, value]) => isPolicyOrHoldsOne(value));
}

/** Statements that AWS writes itself: a key's and a topic's default, and Lambda's leave to pull a function's image. */
function isDefault(statement: unknown, { type, account }: Surroundings): boolean {
  const principal = JSON.stringify(own(statement, 'Principal'))?.replace(/arn:[\w-]+:iam::(\d+):root/, '$1');
  if (type.startsWith('AWS::KMS::')) return principal === `{"AWS":"${account}"}`;
  if (type === 'AWS::SNS::Topic') {
    const condition = JSON.stringify(own(statement, 'Condition'));
    const isOwnAccount = new RegExp(`^{"StringEquals":{"AWS:Source(Owner|Account)":"${account}"}}$`, 'i');
    return own(statement, 'Sid') === '__default_statement_ID' && isOwnAccount.test(condition ?? '');
  }
  return (
    own(statement, 'Sid') === 'LambdaECRImageRetrievalPolicy' && principal === '{"Service":"lambda.amazonaws.com"}'
  );
}

/** Each statement of these live policies that allows something, and that no attached policy declares. */
export function compareStatements(policies: unknown[], around: Surroundings): Comparison {
  const path = `${POLICY_STATEMENTS}.${UNNAMED_ENTRY}`;
  const statementsOf = (documents: unknown[] = []) =>
    documents.map(parsedJson).flatMap((one) => (typeof one === 'symbol' ? [one] : listOf(own(one, 'Statement'))));
  const [attached = [], perhapsAttached = []] = [around.attached, around.perhapsAttached].map((lists) =>
    statementsOf(lists?.[POLICY_STATEMENTS]),
  );
  const doubt = (declared: unknown): Comparison => ({
    differences: [],
    notCompared: [{ path: POLICY_STATEMENTS, cause: unresolvedCause(declared) ?? 'unresolved' }],
  });

  function fits(declared: unknown, live: unknown): boolean {
    if (own(declared, 'Effect') === undefined) return [undefined, own(live, 'Sid')].includes(own(declared, 'Sid'));
    const [ours, theirs] = [declared, live].map((one) => ({ Policy: { Statement: [one] } }));
    return isSame(compareProperties(ours ?? {}, theirs ?? {}, around));
  }

  const grants = statementsOf(policies).filter((one) => own(one, 'Effect') === 'Allow' && !isDefault(one, around));
  return merge(
    grants.map((live): Comparison => {
      const fitting = attached.filter((declared) => fits(declared, live));
      if (fitting.some((declared) => !unresolvedCause(declared))) return SAME;
      const possible = fitting[0] ?? perhapsAttached.find((declared) => fits(declared, live));
      if (possible) return doubt(possible);
      return {
        differences: [{ path, property: [POLICY_STATEMENTS], kind: 'added', pointer: '', live }],
        notCompared: [],
      };
    }),
  );
}
