import { inTwoDeploys, repairCommand } from '../model/deferrals.ts';
import { consequencesOf, idsOf } from '../model/operation.ts';
import { someOf } from '../model/phrases.ts';
import type { AffectedReader } from '../model/ticket.ts';
import { halt } from '../plans/halt.ts';
import { findingsRecords } from '../records/findings.ts';
import { type DeployedStack, probeTargetOf } from '../stacks/deployed.ts';
import { type Family, familyOf, type Relative } from '../stacks/family.ts';
import { PATH_SEPARATOR } from '../stacks/tree.ts';
import { expressionsOf } from '../template/expressions.ts';
import { referencesIn } from '../template/references.ts';
import { isAbsent } from './evidence.ts';
import { itemsOnRoute } from './next-in-line.ts';
import type { Step } from './step.ts';

/** A new value updates other stacks under the root, which fails on what is deleted there. Halts if it would. */
export async function requireReachedStacks(step: Step, deployed: DeployedStack): Promise<void> {
  const { operation } = step;
  const consequences = operation.items.flatMap((item) => consequencesOf(item) ?? []);
  const readers = consequences.flatMap((one) => one.readers);
  const paths = new Set(readers.map(({ stackPath }) => stackPath));
  const steps = operation.stackPath.split(PATH_SEPARATOR);
  if (consequences.some(({ reachesParent }) => reachesParent))
    for (const depth of steps.keys()) paths.add(steps.slice(0, depth + 1).join(PATH_SEPARATOR));
  paths.delete(operation.stackPath);

  const family = familyOf(deployed, step.cloud.stacks);
  for (const path of paths) {
    const other = await relativeAt(path, { deployed, path: operation.stackPath }, family);
    if (!other) continue;
    const here = readers.filter(({ stackPath }) => stackPath === path);
    const gone = await goneAmong(neededBy(here, other.deployed), other.deployed, step);
    if (gone.length === 0) continue;
    const renewed = idsOf(itemsOnRoute(operation.items, 'redeploy'));
    throw halt(
      operation,
      'end',
      'dependency-missing',
      `This repair updates ${path}, and that would fail on the deleted ${someOf(gone)}. Nothing was changed.`,
      'Repair that stack first:',
      repairCommand({ stackId: other.deployed.stack.id }),
      `If it waits for this one in turn: ${inTwoDeploys(someOf([...renewed, ...gone.map((id) => `${path}/${id}`)]), 'the source')}`,
      'Otherwise, then this one:',
    );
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

async function goneAmong(logicalIds: string[], deployed: DeployedStack, { cloud, store }: Step): Promise<string[]> {
  const targets = logicalIds.flatMap((logicalId) => probeTargetOf(deployed, logicalId) ?? []);
  const [answers, record] = await Promise.all([
    cloud.prober.survey().check(targets.map((target) => ({ ...target, singly: true }))),
    findingsRecords(store).read(deployed.stack.id),
  ]);
  // Cloud Control's not-found counts only where a scan has vouched for the identifier.
  const findings = record && record.kind !== 'damaged' ? record.value.findings : [];
  const confirmed = idsOf(findings.filter(({ verdict }) => verdict === 'confirmed'));
  return targets
    .map(({ owner }) => owner?.logicalId ?? '')
    .filter((id, index) => answers[index]?.state === 'gone' || (confirmed.includes(id) && isAbsent(answers[index])));
}
