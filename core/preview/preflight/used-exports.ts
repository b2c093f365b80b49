import { namePropertyOf } from '../../catalog/custom-names.ts';
import { nameOf } from '../../catalog/types.ts';
import { someOf } from '../../model/phrases.ts';
import { rootIdOf, type StackOutput } from '../../model/stack.ts';
import { own, textOf } from '../../model/values.ts';
import { type Reference, referencesIn } from '../../template/references.ts';
import { editsBetween } from '../diff/edits.ts';
import { outputIn } from '../diff/outputs.ts';
import type { DeployEffect } from './foresee.ts';
import { importsOf } from './imports.ts';
import type { Note } from './notes.ts';
import { isChanging, type Outlook } from './outlook.ts';
import { rule } from './rules.ts';

type Change = 'removes' | 'changes' | 'may change or remove';

/** The exports of one stack that the deploy removes or changes, and that other stacks import. */
export async function usedExports(effect: DeployEffect, outlook: Outlook): Promise<Note[]> {
  const { stack } = effect.deployed;
  const notes = stack.outputs.map(async (output): Promise<Note[]> => {
    const { exportName, key } = output;
    const change = exportName && changeOf(output, effect);
    const importers = change ? (await outlook.cloud.stacks.listImporters(exportName)).toSorted() : [];
    if (!change || importers.length === 0) return [];
    const staying = await Promise.all(importers.map((name) => goesOnImporting(name, exportName, outlook)));
    const otherStacks = importers.filter((_, index) => staying[index]);
    const where = { stackName: stack.name, stackPath: effect.path, exportName };
    const isDropped = effect.sweep === 'dropped';
    const subject = isDropped ? `the nested stack ${effect.path} and its export` : 'the export';
    const used = (names: string[]) =>
      `This deploy ${change} ${subject} ${exportName}, which is in use by ${someOf(names)}.`;
    if (otherStacks.length === 0) {
      // A nested stack is deleted in the cleanup, by when the rest of its root's stacks have let go.
      const letsGoInTime = (name: string) => {
        const theirs = effectOn(name, outlook);
        return theirs !== undefined && theirs.sweep !== 'hidden' && rootIdOf(theirs.deployed.stack) === rootIdOf(stack);
      };
      if (isDropped && importers.every(letsGoInTime)) return [];
      const cure = [`Deploy ${importers.join(', ')} first, without the import. With the CDK, add --exclusively.`];
      return [{ ...where, ...rule('warnings', 'deploy-order', used(importers), cure) }];
    }
    const isSure = change !== 'may change or remove';
    const ruling = rule(isSure ? 'blockers' : 'warnings', 'export-in-use', used(otherStacks), [
      isDropped
        ? `Keep ${effect.path} for now: CloudFormation cannot delete it while its export is imported.`
        : `Keep the output ${key}, its export and its value for now. In the CDK, exportValue() does that.`,
      `Deploy ${otherStacks.join(', ')} without the import: read a new export, or use Fn::GetStackOutput.`,
      'Then deploy this template.',
    ]);
    return [{ ...where, otherStacks, ...ruling }];
  });
  return (await Promise.all(notes)).flat();
}

function changeOf({ key, value, exportName }: StackOutput, effect: DeployEffect): Change | undefined {
  const { stage, moves, plans = [], sweep } = effect;
  if (sweep === 'dropped') return 'removes';
  if (!stage || !moves) return undefined;
  const { before, after, transforms } = stage;
  const nameIn = (one: string) => after.resolver.resolve(own(outputIn(after, one)?.Export, 'Name'));
  const keys = Object.keys(after.template.Outputs);
  const nextKey = keys.find((one) => textOf(nameIn(one)) === exportName);
  const old = outputIn(before, key);
  // What no template declares is a transform's work.
  if (!old || transforms?.hasMacro) return !transforms || transforms.isUnchanged ? undefined : 'may change or remove';
  const editsOf = (ours: unknown, theirs: unknown) => editsBetween(ours, theirs, stage, moves).edits;
  const keepsName =
    outputIn(after, key) !== undefined && editsOf(old.Export, outputIn(after, key)?.Export).length === 0;
  if (nextKey === undefined && !keepsName) {
    const isHidden = keys.some((one) => typeof nameIn(one) === 'symbol' || one.startsWith('Fn::'));
    return isHidden ? 'may change or remove' : 'removes';
  }

  const next = outputIn(after, nextKey ?? key)?.Value;
  if (editsOf(old.Value, next).length === 0) return undefined;
  const moving = referencesIn(next, after.resolver.isTrue).filter((reference) => moves(reference) !== 'no');
  const resolved = textOf(after.resolver.resolve(next));
  const isKnown = resolved !== undefined && !resolved.includes('{{resolve:');
  if (isKnown && !moving.some(({ logicalId }) => logicalId in after.template.Resources)) {
    return resolved === value ? undefined : 'changes';
  }
  // A new resource can bring the old value, as a security group does its VpcId, or a bucket a name that it is given.
  const bringsNewValue = ({ logicalId, attribute }: Reference) => {
    const { action, resourceType = '', physicalId } = plans.find((planned) => planned.logicalId === logicalId) ?? {};
    if (action !== 'add' && action !== 'replace') return false;
    const properties = after.resolver.propertiesOf(logicalId);
    const name = properties[namePropertyOf(resourceType, Object.keys(properties)) ?? ''];
    if (physicalId !== undefined) {
      const oldName = nameOf(resourceType, physicalId);
      return value.includes(oldName) && typeof name !== 'symbol' && name !== oldName;
    }
    const mayBeOld = name !== undefined && value.includes(textOf(name) ?? '');
    return (attribute === undefined || attribute === 'Arn') && !mayBeOld;
  };
  const isWhole = !/"Fn::(Select|If)"/.test(JSON.stringify(next));
  return isWhole && moving.some(bringsNewValue) ? 'changes' : 'may change or remove';
}

const effectOn = (stackName: string, { effects }: Outlook): DeployEffect | undefined =>
  [...effects.values()].find(({ deployed }) => deployed.stack.name === stackName);

async function goesOnImporting(stackName: string, exportName: string, outlook: Outlook): Promise<boolean> {
  const effect = effectOn(stackName, outlook);
  if (effect?.sweep === 'let-go') return true;
  if (effect) return effect.stage !== undefined && importsOf(effect.stage.after).has(exportName);
  const stack = await outlook.cloud.stacks.describeStack(stackName);
  return stack !== undefined && !(await isChanging(stack, outlook));
}
