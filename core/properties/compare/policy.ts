import { type Fields, isFields, listOf, own, textOf } from '../../model/values.ts';
import { UNRESOLVED } from '../../template/unresolved.ts';
import type { Surroundings } from './comparison.ts';

type Policy = Fields & { Statement: unknown[] };

const ORIGIN_IDENTITY = /^arn:[\w-]+:iam::cloudfront:user\//;

export const isPolicy = (value: unknown): value is Fields =>
  listOf(own(value, 'Statement')).some((statement) => own(statement, 'Effect') !== undefined);

/** Both policies in one spelling: lists for single values, actions in lower case, accounts by their number. */
export function canonicalPolicies(declared: Fields, live: Fields, around: Surroundings): [Policy, Policy] {
  const livePrincipals = listOf(live.Statement).flatMap((one) => listOf(own(own(one, 'Principal'), 'AWS')));
  const hasOriginIdentity = livePrincipals.some((arn) => ORIGIN_IDENTITY.test(textOf(arn) ?? ''));

  function canonicalPart(key: string, value: unknown): unknown {
    if (typeof value === 'symbol') return value;
    if (/^(Not)?Action$/.test(key)) return setOf(value, (action) => action.toLowerCase());
    if (/^(Not)?Resource$/.test(key)) return setOf(value, (resource) => withoutOwnApi(resource, around));
    if (/^(Not)?Principal$/.test(key)) return canonicalPrincipal(value, hasOriginIdentity);
    if (key !== 'Condition') return value;
    return mapValues(value, (_, tests) => mapValues(tests, (__, values) => setOf(values, (text) => text)));
  }
  const canonical = (policy: Fields): Policy => ({
    ...policy,
    Statement: listOf(policy.Statement).map((statement) => mapValues(statement, canonicalPart)),
  });
  return [canonical(declared), canonical(live)];
}

function canonicalPrincipal(principal: unknown, hasOriginIdentity: boolean): unknown {
  if (principal === '*') return { AWS: ['*'] };
  // S3 rewrites the canonical user of a CloudFront origin identity to an ARN that cannot be worked out from it.
  if (hasOriginIdentity && isFields(principal) && Object.keys(principal).join() === 'CanonicalUser') {
    return { AWS: listOf(principal.CanonicalUser).map(() => UNRESOLVED) };
  }
  return mapValues(principal, (_, names) =>
    setOf(names, (name) => name.replace(/^arn:[\w-]+:iam::(\d{12}):root$/, '$1')),
  );
}

/** API Gateway expands `execute-api:/…` to the ARN of the API that holds the policy. */
function withoutOwnApi(resource: string, { type, region, account, physicalId }: Surroundings): string {
  const arn = `:execute-api:${region}:${account}:${physicalId}/`;
  const start = resource.indexOf(arn);
  return type === 'AWS::ApiGateway::RestApi' && start >= 0
    ? `execute-api:/${resource.slice(start + arn.length)}`
    : resource;
}

function setOf(value: unknown, spell: (text: string) => string): unknown {
  if (typeof value === 'symbol') return value;
  const entries = listOf(value).map((entry) => (textOf(entry) === undefined ? entry : spell(String(entry))));
  const known = entries.filter((entry) => typeof entry !== 'symbol');
  return [...new Set(known), ...entries.filter((entry) => typeof entry === 'symbol')];
}

function mapValues(value: unknown, change: (key: string, part: unknown) => unknown): unknown {
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, change(key, part)]));
}
