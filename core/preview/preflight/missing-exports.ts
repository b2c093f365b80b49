import { isInProgress, NESTED_STACK_TYPE } from '../../model/stack.ts';
import { PATH_SEPARATOR } from '../../stacks/tree.ts';
import { outputIn } from '../diff/outputs.ts';
import type { DeployEffect } from './foresee.ts';
import { importsOf } from './imports.ts';
import type { Note } from './notes.ts';
import type { Outlook } from './outlook.ts';
import { type PreflightReport, resultOf } from './report.ts';
import { rule } from './rules.ts';
import { exportsAfter } from './taken-exports.ts';

const MAY_COME = 'Another stack may export it first.';

/** Whether the deploy may give this stack, or a new one nested in it, an export whose name is not known. */
function hidesExports(effect: DeployEffect, all: DeployEffect[]): boolean {
  const { stage, sweep, path, plans = [] } = effect;
  if (!stage) return sweep === 'hidden';
  const { template } = stage.after;
  const keys = Object.keys(template.Outputs);
  const exported = keys.filter((key) => outputIn(stage.after, key)?.Export !== undefined);
  const hasUnseenChild = plans.some(
    ({ logicalId, resourceType }) =>
      logicalId in template.Resources &&
      (resourceType === NESTED_STACK_TYPE || resourceType === 'AWS::Serverless::Application') &&
      !all.some((one) => one.path === path + PATH_SEPARATOR + logicalId),
  );
  const isGenerated = stage.transforms?.hasMacro === true || keys.some((key) => key.startsWith('Fn::'));
  const known = exportsAfter(effect).filter(isRealName);
  return hasUnseenChild || isGenerated || known.length < exported.length;
}

/** A new nested stack is planned under its path, since its name is not known yet. */
const isRealName = (name: string): boolean => !name.includes(PATH_SEPARATOR);

/** The exports that one stack is sure to import, and that neither exist nor come with the deploy of `all`. */
export async function missingExports(effect: DeployEffect, all: DeployEffect[], outlook: Outlook): Promise<Note[]> {
  const { stage, path, deployed } = effect;
  // An update that has begun is seen without the stacks that are deployed beside it.
  if (!stage || outlook.leavesNestedUpdates) return [];
  // A name that is built from a resource can change with that resource.
  const imported = [...importsOf({ ...stage.after, resources: [] })].filter(isRealName);
  if (imported.length === 0) return [];
  const { stacks } = outlook.cloud;
  const existing = await stacks.listExports();
  const coming = new Set(all.filter((one) => one !== effect).flatMap(exportsAfter));
  const missing = imported.filter((name) => !existing.has(name) && !coming.has(name));
  if (missing.length === 0) return [];
  const mayCome =
    all.some((one) => hidesExports(one, all)) ||
    (await stacks.listStacks()).some(({ status }) => isInProgress(status) && status !== 'REVIEW_IN_PROGRESS');
  return missing.map((exportName) => {
    const explanation = `This deploy imports ${exportName}, which no stack of this account and region exports.`;
    const cure = ['Deploy the stack that exports it first, or correct the name.'];
    const ruling = mayCome
      ? rule('warnings', 'export-missing', `${explanation} ${MAY_COME}`, cure)
      : rule('blockers', 'export-missing', explanation, cure);
    return { stackName: deployed.stack.name, stackPath: path, exportName, ...ruling };
  });
}

/** For a check that saw only some stacks of an app at a time. Any of the others may bring a missing export. */
export function besideUnseenStacks(report: PreflightReport): PreflightReport {
  const doubted = report.blockers.filter(({ reason }) => reason === 'export-missing');
  const blockers = report.blockers.filter((note) => !doubted.includes(note));
  const warnings = doubted.map((note) => ({ ...note, explanation: `${note.explanation} ${MAY_COME}` }));
  return {
    ...report,
    blockers,
    warnings: [...report.warnings, ...warnings],
    result: resultOf({ ...report, blockers }),
  };
}
