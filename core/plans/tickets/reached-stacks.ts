import { consequencesOf, idsOf, type OperationItem } from '../../model/operation.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import { isAbsent } from '../../model/ports/prober.ts';
import type { AffectedReader } from '../../model/ticket.ts';
import { type DeployedStack, probeTargetOf } from '../../stacks/deployed.ts';
import { type Family, familyOf, type Relative } from '../../stacks/family.ts';
import { PATH_SEPARATOR } from '../../stacks/tree.ts';
import { expressionsOf } from '../../template/expressions.ts';
import { referencesIn } from '../../template/references.ts';

/** For each other stack under the root that these items' new values update: what the update needs and is absent. */
export async function* absentInReachedStacks(items: readonly OperationItem[], own: Relative, cloud: Cloud) {
  const consequences = items.flatMap((item) => consequencesOf(item) ?? []);
  const readers = consequences.flatMap((one) => one.readers);
  const paths = new Set(readers.map(({ stackPath }) => stackPath));
  const steps = own.path.split(PATH_SEPARATOR);
  if (consequences.some(({ reachesParent }) => reachesParent))
    for (const depth of steps.keys()) paths.add(steps.slice(0, depth + 1).join(PATH_SEPARATOR));
  paths.delete(own.path);

  const family = familyOf(own.deployed, cloud.stacks);
  for (const path of paths) {
    const other = await relativeAt(path, own, family);
    if (!other) continue;
    const here = readers.filter(({ stackPath }) => stackPath === path);
    const targets = neededBy(here, other.deployed).flatMap((id) => probeTargetOf(other.deployed, id) ?? []);
    const answers = await cloud.prober.survey().check(targets.map((target) => ({ ...target, singly: true })));
    const absent = targets
      .map(({ owner }, index) => ({ logicalId: owner?.logicalId ?? '', isSure: answers[index]?.state === 'gone' }))
      .filter((_, index) => isAbsent(answers[index]));
    if (absent.length > 0) yield { path, stackId: other.deployed.stack.id, absent };
  }
}

async function relativeAt(path: string, from: Relative, family: Family): Promise<Relative | undefined> {
  if (path === from.path) return from;
  const below = from.path + PATH_SEPARATOR;
  const [logicalId = ''] = path.slice(below.length).split(PATH_SEPARATOR);
  const next = await (path.startsWith(below) ? family.childOf(from, logicalId) : family.parentOf(from));
  return next && relativeAt(path, next, family);
}

/** The readers, and whatever they or the Outputs read an attribute of. What is replaced need not exist. */
function neededBy(readers: AffectedReader[], { template, resolver }: DeployedStack): string[] {
  const updated = idsOf(readers);
  const replaced = idsOf(readers.filter(({ effect }) => effect === 'replaced'));
  const isOn = (condition: unknown) => typeof condition !== 'string' || resolver.isTrue(condition) !== false;
  const read = expressionsOf(template)
    .filter(({ section, name }) =>
      section === 'Outputs' ? isOn(template.Outputs[name]?.Condition) : updated.includes(name),
    )
    .flatMap(({ value }) => referencesIn(value, resolver.isTrue))
    .filter(({ kind }) => kind === 'GetAtt');
  return [...new Set([...updated, ...idsOf(read)])].filter((logicalId) => !replaced.includes(logicalId));
}
