import type { Finding } from '../../model/finding.ts';
import { globMatcher } from '../../model/glob.ts';
import { asRuleGlob, type IgnoreRule } from '../../model/ignore-rules.ts';
import { memoized } from '../../model/once.ts';

/** A date alone lasts to the end of that day, in UTC. */
export const endOf = ({ expires }: IgnoreRule): string =>
  new Date(expires.includes('T') ? expires : `${expires}T23:59:59.999Z`).toISOString();

const matcherOf = memoized((glob: string) => globMatcher(asRuleGlob(glob)));

const fits = (glob: string | undefined, ...texts: string[]) => glob === undefined || texts.some(matcherOf(glob));

/** The rules in force for a resource, the one that lasts longest first. */
export function rulesFor(finding: Finding, rules: readonly IgnoreRule[], now: string): IgnoreRule[] {
  return rules
    .filter((rule) => endOf(rule) > now && (rule.account ?? finding.account) === finding.account)
    .filter(({ stack, type }) => fits(stack, finding.stackName, finding.stackPath) && fits(type, finding.resourceType))
    .sort((a, b) => endOf(b).localeCompare(endOf(a)));
}

/** A rule for a path covers everything below it. */
export function coversPath({ path: glob }: IgnoreRule, path: string): boolean {
  const ancestors = path.split('.').map((_, index, steps) => steps.slice(0, index + 1).join('.'));
  return glob !== undefined && fits(glob, ...ancestors);
}
