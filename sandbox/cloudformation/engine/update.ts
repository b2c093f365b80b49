import { reasonOf } from '../failure.ts';
import { runStackHooks } from '../hooks.ts';
import type { Deployment, Operation, Stack, Update } from '../model.ts';
import { markUpdated } from '../stacks.ts';
import { memberAt } from '../template/values.ts';
import { applyResource } from './apply.ts';
import { type Leftover, sweep } from './delete.ts';
import { setResourceStatus, setStackStatus } from './operation.ts';
import { evaluateOutputs, publishOutputs, refuseDroppedExports, symbolicOutputs } from './outputs.ts';
import { runRollback } from './rollback.ts';
import { enforceStackPolicy } from './stack-policy.ts';

export function newUpdate(stack: Stack, to: Deployment, revertDrift = false): Update {
  const { deployment: from = to, outputs, imports } = stack;
  return { stack, from, to, steps: new Map(), revertDrift, before: { outputs, imports } };
}

/** Resolves to whether the update took. */
export async function runUpdate(update: Update, operation: Operation): Promise<boolean> {
  const { stack } = update;
  await updateResources(update, operation);
  if (!update.failure) {
    await cleanUp(update, operation);
    return true;
  }
  stack.unfinished = update;
  if (stack.disableRollback) await setStackStatus(stack, operation, 'UPDATE_FAILED', update.failure);
  else await runRollback(update, operation, new Set());
  return false;
}

/** The part of an update before its cleanup. */
export async function updateResources(update: Update, operation: Operation): Promise<void> {
  const { stack } = update;
  markUpdated(stack);
  stack.deployment = update.to;
  stack.unfinished = undefined;
  await setStackStatus(stack, operation, 'UPDATE_IN_PROGRESS', 'User Initiated');
  update.failure = await converge(update, operation, 'UPDATE');
  if (!update.failure) await setStackStatus(stack, operation, 'UPDATE_COMPLETE_CLEANUP_IN_PROGRESS');
}

/** Creates and updates resources, then publishes the outputs. Resolves to the reason if that fails. */
export async function converge(update: Update, operation: Operation, kind: 'CREATE' | 'UPDATE') {
  const { stack, from, to } = update;
  const imports = new Set<string>();
  try {
    await runStackHooks(stack, operation, kind, to, kind === 'UPDATE' ? from : undefined);
    const outputs = Object.values(symbolicOutputs(stack, to));
    const exportNames = outputs.map((output) => memberAt(output, ['Export', 'Name']));
    refuseDroppedExports(stack, exportNames);
    for (const record of removedBy(update)) {
      try {
        enforceStackPolicy(stack, record, 'Delete');
      } catch (error) {
        await setResourceStatus({ stack, operation, record: { ...record } }, 'UPDATE_FAILED', reasonOf(error));
        return `The following resource(s) failed to update: [${record.logicalId}]. `;
      }
    }
    for (const blueprint of to.blueprints.values()) {
      const { failed, before } = await applyResource(update, operation, blueprint, imports);
      if (failed)
        return `The following resource(s) failed to ${before ? 'update' : 'create'}: [${blueprint.logicalId}]. `;
    }
    if (operation.isCancelled) return 'User Initiated';
    publishOutputs(stack, evaluateOutputs(update, operation.actor, imports));
    stack.imports = imports;
    return undefined;
  } catch (error) {
    return reasonOf(error);
  }
}

function removedBy({ stack, to }: Update) {
  return [...stack.resources.values()].filter(({ logicalId }) => !to.blueprints.has(logicalId));
}

/** Deletes what was removed or replaced. A failure here does not fail the update. */
async function cleanUp(update: Update, operation: Operation): Promise<void> {
  const { stack, steps } = update;
  const leftovers: Leftover[] = removedBy(update).map((record) => ({
    record,
    policy: record.instance?.declared.DeletionPolicy,
  }));
  for (const { record, before, action, child } of steps.values()) {
    if (child) await cleanUp(child, operation);
    if (action !== 'replace') continue;
    leftovers.push({ record: { ...record, instance: before }, policy: record.instance?.declared.UpdateReplacePolicy });
  }
  const isClean = await sweep(stack, operation, leftovers);
  const reason = isClean ? undefined : 'Update successful. One or more resources could not be deleted.';
  await setStackStatus(stack, operation, 'UPDATE_COMPLETE', reason);
}
