import type { Stack } from '../../model/stack.ts';
import { own, textOf } from '../../model/values.ts';
import { referencesIn } from '../../template/references.ts';
import { outputIn } from '../diff/outputs.ts';
import type { DeployEffect } from './foresee.ts';
import type { Note } from './notes.ts';
import { isChanging, type Outlook } from './outlook.ts';
import { type Ruling, rule } from './rules.ts';

/** The names that a stack is sure to export after the deploy. */
export function exportsAfter({ stage }: DeployEffect): string[] {
  if (!stage) return [];
  const { template, resolver } = stage.after;
  return Object.entries(template.Outputs).flatMap(([key, { Condition }]) => {
    const written = own(outputIn(stage.after, key)?.Export, 'Name');
    const isOn = typeof Condition !== 'string' || resolver.isTrue(Condition) === true;
    const readsResource = referencesIn(written, resolver.isTrue).some(
      ({ logicalId }) => logicalId in template.Resources,
    );
    return (isOn && !readsResource && textOf(resolver.resolve(written))) || [];
  });
}

const exports = ({ outputs }: Stack, name: string): boolean => outputs.some(({ exportName }) => exportName === name);

/** The exports that the deploy adds to one stack, under a name that another stack exports. */
export async function takenExports(effect: DeployEffect, outlook: Outlook): Promise<Note[]> {
  const { stack } = effect.deployed;
  const added = exportsAfter(effect).filter((name) => !exports(stack, name));
  if (added.length === 0) return [];
  const existing = await outlook.cloud.stacks.listExports();
  const taken = added.filter((name) => existing.has(name));
  const all = taken.length > 0 ? await outlook.cloud.stacks.listStacks() : [];
  const notes = taken.map(async (exportName): Promise<Note[]> => {
    const holder = all.find((one) => exports(one, exportName));
    if (!holder || holder.id === stack.id) return [];
    const ruling = await ruleOnExport(exportName, holder, outlook);
    return [{ stackName: stack.name, stackPath: effect.path, exportName, ...ruling }];
  });
  return (await Promise.all(notes)).flat();
}

async function ruleOnExport(name: string, holder: Stack, outlook: Outlook): Promise<Ruling> {
  const theirs = outlook.effects.get(holder.id);
  const path = theirs?.path ?? holder.name;
  const taken = `This deploy exports ${name}, which the stack ${path} exports already.`;
  if (theirs ? !exportsAfter(theirs).includes(name) : await isChanging(holder, outlook))
    return rule('warnings', 'deploy-order', taken, [`Deploy ${path} first, without that export, and let it finish.`]);
  const cure = [`Give the export another name, or deploy ${path} without it first.`];
  return { ...rule('blockers', 'name-taken', taken, cure), otherStacks: [holder.name] };
}
