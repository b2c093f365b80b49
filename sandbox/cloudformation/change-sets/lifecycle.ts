import { AwsError } from '../../aws-error.ts';
import type { Caller } from '../../iam/caller.ts';
import type { Region } from '../../world.ts';
import { takeAStep } from '../engine/operation.ts';
import { Failure, reasonOf } from '../failure.ts';
import { runChangeSetHooks } from '../hooks.ts';
import type { ChangeSet, Deployment, Stack } from '../model.ts';
import { findStack, requireBracketedStack, stacksOf } from '../stacks.ts';
import { withDrift } from './drift-aware.ts';
import { addNestedChangeSets } from './nested.ts';
import { planChanges } from './plan.ts';
import { hasChanges, plainRows, rowsWithValues } from './rows.ts';
import { validateEarly } from './validation.ts';

const NO_CHANGES =
  "The submitted information didn't contain changes. Submit different information to create a change set.";

export interface ChangeSetAddress {
  ChangeSetName?: string | undefined;
  StackName?: string | undefined;
}

export function findChangeSet(region: Region, { ChangeSetName = '', StackName }: ChangeSetAddress) {
  const named = () => [...(findStack(region, StackName)?.changeSets ?? [])].find(({ name }) => name === ChangeSetName);
  return stacksOf(region).changeSets.get(ChangeSetName) ?? named();
}

/** A name needs a stack that exists; an ARN does not. */
export function checkAddress(region: Region, { ChangeSetName = '', StackName }: ChangeSetAddress): void {
  if (ChangeSetName.startsWith('arn:')) return;
  if (!StackName) throw new Failure('StackName must be specified if ChangeSetName is not specified as an ARN.');
  requireBracketedStack(region, StackName);
}

export function requireChangeSet(region: Region, address: ChangeSetAddress): ChangeSet {
  checkAddress(region, address);
  const changeSet = findChangeSet(region, address);
  if (changeSet) return changeSet;
  throw new AwsError('ChangeSetNotFoundException', `ChangeSet [${address.ChangeSetName}] does not exist`);
}

export function removeChangeSet(changeSet: ChangeSet): void {
  changeSet.stack.changeSets.delete(changeSet);
  stacksOf(changeSet.stack.region).changeSets.delete(changeSet.id);
}

export function obsoleteChangeSets(stack: Stack): void {
  for (const changeSet of stack.changeSets) {
    if (changeSet.status !== 'FAILED' && !changeSet.executionStatus.startsWith('EXECUTE_'))
      changeSet.executionStatus = 'OBSOLETE';
  }
}

/** Works out the rows at once, against the stack as it is now, and shows them a moment later. */
export async function computeChangeSet(changeSet: ChangeSet, deployment: Deployment, actor: Caller): Promise<void> {
  const { stack } = changeSet;
  const pause = takeAStep(stack.region.world);
  try {
    const plan = planChanges(stack, deployment);
    const result = { rows: plainRows(plan), ...rowsWithValues(stack, deployment, plan) };
    if (changeSet.revertDrift) {
      result.rows = withDrift(stack, deployment, result.rows);
      result.rowsWithValues = withDrift(stack, deployment, result.rowsWithValues);
    }
    if (result.rows.length === 0 && !hasChanges(stack, deployment, plan)) throw new Failure(NO_CHANGES);
    if (changeSet.isValidated) validateEarly(changeSet, plan);
    const planned = { to: deployment, plan, rows: result.rows };
    const children = changeSet.includeNestedStacks ? addNestedChangeSets(changeSet, planned, actor) : [];
    await Promise.all([
      pause,
      ...children.map((child) => child.deployment && computeChangeSet(child, child.deployment, actor)),
    ]);
    const failed = children.find(({ status, reason }) => status === 'FAILED' && reason !== NO_CHANGES);
    if (failed) {
      Object.assign(changeSet, result);
      throw new Failure(`Nested change set ${failed.id} was not successfully created: Currently in FAILED.`);
    }
    if (changeSet.isNested) return void Object.assign(changeSet, result, { status: 'CREATE_COMPLETE' });
    await runChangeSetHooks(changeSet, deployment, result.rowsWithValues);
    Object.assign(changeSet, result, { status: 'CREATE_COMPLETE' });
    if (changeSet.executionStatus === 'UNAVAILABLE') changeSet.executionStatus = 'AVAILABLE';
  } catch (error) {
    await pause;
    Object.assign(changeSet, { status: 'FAILED', reason: reasonOf(error) });
  }
}
