import { stringify } from 'safe-stable-stringify';
import { childrenOf, listOf, own, textOf } from '../../model/values.ts';
import type { Template } from '../../template/parse.ts';
import { referencesIn } from '../../template/references.ts';

/** CloudFormation gives back one or more `?` for each non-ASCII character. */
export const asReturned = (text: string): string => text.replace(/[\P{ASCII}?]+/gu, '?');

const canonical = (value: unknown): string => stringify(value, (_, part) => textOf(part) ?? part) ?? '';

/** `lost-text` is the same, as far as the deployed text still shows. `5` and `"5"` are one value. */
export function likeness(deployed: unknown, next: unknown): 'same' | 'lost-text' | 'different' {
  const [ours, theirs] = [canonical(deployed), canonical(next)];
  if (ours === theirs) return 'same';
  const isLost = ours.includes('?') && /\P{ASCII}/u.test(theirs) && asReturned(ours) === asReturned(theirs);
  return isLost ? 'lost-text' : 'different';
}

/** An expression with all that its template says about it: if this is unchanged, so is a value that cannot be read. */
export function withItsInputs(expression: unknown, template: Template): unknown[] {
  const parts = new Set([expression]);
  const follow = (part: unknown): void => {
    const condition = listOf(own(part, 'Fn::If'))[0] ?? own(part, 'Condition');
    if (typeof condition === 'string') parts.add(template.Conditions[condition]);
    const [map] = listOf(own(part, 'Fn::FindInMap'));
    if (map !== undefined) parts.add(typeof map === 'string' ? template.Mappings[map] : template.Mappings);
    childrenOf(part).forEach(follow);
  };
  parts.forEach(follow);
  const names = referencesIn([...parts]).map(({ logicalId }) => logicalId);
  return [...parts, names.sort().map((name) => template.Parameters[name]?.Type)];
}
