import { defer } from '../../model/deferrals.ts';
import type { OperationItem } from '../../model/operation.ts';
import type { PatchOperation, UpdateProgress } from '../../model/ports/resource-updater.ts';
import { updateToken } from '../../model/tokens.ts';
import { Halt, halt } from '../../plans/halt.ts';
import { BY_HAND, revertObstacle } from '../../plans/revert-obstacles.ts';
import { loadUnchanged } from '../evidence.ts';
import { itemsOnRoute } from '../next-in-line.ts';
import { keepRefusal } from '../refusals.ts';
import { type Step, type StepResult, withItems } from '../step.ts';
import { finishItems } from './finish.ts';
import { hasChanged, type LiveState, liveStateReader } from './live-state.ts';
import { patchFor } from './patch.ts';

export const OWN_CREDENTIALS = 'Consent with the CLI, under credentials that may update it:';

/** The patch for the consented paths. Halts unless they are as ticketed, safe to set back, and all that it changes. */
export function provedPatch(step: Step, item: OperationItem, state: LiveState): PatchOperation[] {
  const { consented, declared, schema, model, differencesOf } = state;
  if (!state.isAsTicketed) throw hasChanged(step, item);
  const subject = { ...item, stackId: step.operation.stackId };
  const reversals = consented.map((values) => ({ path: values.path, values }));
  const obstacle = revertObstacle({ subject, reversals, declared, schema, model });
  if (obstacle) throw new Halt('end', obstacle);

  const planned = patchFor(consented, model);
  if (planned && differencesOf(planned.patched).length === differencesOf(model).length - consented.length) {
    return planned.patch;
  }
  const explanation = `No patch sets back just the consented paths of ${item.logicalId}.`;
  throw new Halt('end', defer(subject, 'unsupported-property', explanation, [BY_HAND]));
}

/** Takes one resource a step, so that the session policy names one. */
export async function revert(step: Step): Promise<StepResult> {
  const [item] = itemsOnRoute(step.operation.items, 'revert');
  if (!item) return 'done';
  const { request } = item;
  const progress =
    request?.id === undefined ? undefined : await step.cloud.updater.progressOf(item.resourceType, request.id);
  if (progress?.state === 'running') return 'wait';
  if (progress?.state === 'failed') throw await failure(step, item, progress);

  const state = await liveStateReader(step, await loadUnchanged(step))(item);
  if (request && state.isReverted) {
    await finishItems(step, [item]);
    return itemsOnRoute(step.operation.items, 'revert').length > 0 ? 'again' : 'done';
  }
  // A read can lag behind the update. It is never sent twice: someone may have made their change again on purpose.
  if (request?.id !== undefined && state.consented.length > 0) return 'wait';
  return send(step, item, state);
}

async function send(step: Step, item: OperationItem, state: LiveState): Promise<StepResult> {
  const patch = provedPatch(step, item, state);
  const { id, items } = step.operation;
  const position = items.findIndex(({ logicalId }) => logicalId === item.logicalId);
  const token = item.request?.token ?? updateToken(id, 'reverting', position);
  const journal = (request: OperationItem['request']) =>
    step.record({ items: withItems(step.operation, [item], { request }) });
  if (!item.request) {
    await step.save(`revert-${position}.json`, { logicalId: item.logicalId, before: state.model, patch });
    await journal({ token });
  }
  await step.fenceChange();
  const progress = await step.cloud.updater.update({
    type: item.resourceType,
    identifier: state.identifier,
    patch,
    token,
  });
  if (progress.state === 'failed') throw await failure(step, item, progress);
  await journal({ token, id: progress.requestId });
  return 'wait';
}

async function failure(step: Step, item: OperationItem, refusal: UpdateProgress & { state: 'failed' }): Promise<Halt> {
  const { operation } = step;
  const { code, reason } = refusal;
  const explanation = `AWS did not update ${item.logicalId} [${item.physicalId}] (${code}).`;
  const why = reason ? [await keepRefusal(step, { explanation, reason })] : [];
  if (code === 'AccessDenied')
    return halt(operation, 'end', 'revert-not-permitted', explanation, ...why, OWN_CREDENTIALS);
  return halt(operation, 'end', 'not-applied', explanation, ...why, BY_HAND, 'To see how it stands now:');
}
