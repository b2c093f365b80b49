import type { OperationItem } from '../model/operation.ts';
import { isoNow } from '../model/ports/clock.ts';
import { Halt, halt } from '../plans/halt.ts';
import { attachmentsToPutBack, blueprintIn, loadBlueprints } from './blueprints.ts';
import { isAbsent, probeItems, unchangedStack } from './evidence.ts';
import { type BringBackRoute, byType, itemsOnRoute, nextInLine } from './next-in-line.ts';
import { itemsInSession } from './session-policy.ts';
import { type Step, type StepResult, withItems } from './step.ts';

/** Brings one item back, reading before each write. False while AWS is not ready, and a halt if it never will be. */
type Remedy = (item: OperationItem) => Promise<boolean | Halt>;

/** Services read tags from an eventually consistent copy, so a new resource can show none, or its predecessor's. */
const TAGS_LAG_MS = 60_000;

export async function restore(step: Step): Promise<StepResult> {
  const blueprints = await loadBlueprints(step, 'restore');
  return bringBack(step, 'restore', async (item) => {
    const result = await step.cloud.remedies.restore(blueprintIn(blueprints, item.logicalId, step), step.fenceChange);
    if (result !== 'gone') return result === 'done';
    const explanation = `The recovery window of ${item.logicalId} has closed.`;
    const cure = 'Get a ticket with the verbs that are left:';
    return halt(step.operation, 'end', 'no-longer-recoverable', explanation, cure);
  });
}

export async function recreate(step: Step): Promise<StepResult> {
  const { id, hasWritten } = step.operation;
  const blueprints = await loadBlueprints(step, 'by-name');
  return bringBack(step, 'by-name', async (item) => {
    let isJustMade = false;
    const result = await step.cloud.remedies.recreate(blueprintIn(blueprints, item.logicalId, step), id, () => {
      isJustMade = true;
      return step.fenceChange();
    });
    if (result !== 'untagged') return result === 'done';
    if ((hasWritten || isJustMade) && (await tagsMayLag(step, item, isJustMade))) return false;
    const explanation = `Someone else has made ${item.physicalId} in the meantime. It was left alone.`;
    return halt(step.operation, 'supersede', 'name-taken', explanation, 'To see what is left to repair:');
  });
}

/** Counts from when the resource was first seen without its tag, which no crash can put before its creation. */
async function tagsMayLag(step: Step, { logicalId }: OperationItem, isJustMade: boolean): Promise<boolean> {
  const file = `untagged-${logicalId}.txt`;
  const since = isJustMade ? undefined : await step.forensics.load(step.operation.id, file);
  if (since !== undefined) return step.clock.now() < Date.parse(since) + TAGS_LAG_MS;
  await step.save(file, isoNow(step.clock));
  return true;
}

/**
 * Takes the items that are next in line. Types go side by side and the items of one type in turn, so that no write
 * queues for its quota long after the checks that it relies on.
 */
async function bringBack(step: Step, route: BringBackRoute, remedy: Remedy): Promise<StepResult> {
  const { operation, cloud } = step;
  const items = cloud.options.scopedRole ? itemsInSession(operation, route) : nextInLine(operation, route);
  if (items.length === 0) return 'done';
  const checkStack = sharingOneRead(() => unchangedStack(step));
  const outcomes = new Map<OperationItem, boolean | Halt>();
  const errors: unknown[] = [];

  async function inTurn(ofType: OperationItem[]): Promise<void> {
    for (const item of ofType) {
      await checkStack();
      if (errors.length > 0) return;
      outcomes.set(item, await remedy(item));
    }
  }
  // Every type has come to rest before the step ends, so that nothing is written once the lease is given up.
  await Promise.all([...byType(items).values()].map((ofType) => inTurn(ofType).catch((error) => errors.push(error))));
  const back = items.filter((item) => outcomes.get(item) === true);
  const finished = await finishItems(step, back).catch((error) => void errors.push(error));
  if (errors.length > 0) throw errors[0];
  // A closed operation would leave a neighbour half made: a table without its backups, or a key still disabled.
  const closing = [...outcomes.values()].find((outcome) => outcome instanceof Halt);
  if (closing && ![...outcomes.values()].includes(false)) throw closing;
  if (itemsOnRoute(step.operation.items, route).length === 0) return 'done';
  return finished ? 'again' : 'wait';
}

/** Those who ask while a read is under way get its answer. */
function sharingOneRead<T>(read: () => Promise<T>): () => Promise<T> {
  let underWay: Promise<T> | undefined;
  return () => {
    underWay ??= read().finally(() => {
      underWay = undefined;
    });
    return underWay;
  };
}

/** Journals those that a probe no longer finds gone, since the next write may need them. Gives their number. */
async function finishItems(step: Step, back: OperationItem[]): Promise<number> {
  const answers = await probeItems(step, back);
  const seen = back.filter(({ logicalId }) => !isAbsent(answers.get(logicalId)));
  if (seen.length === 0) return 0;
  const { items } = step.operation;
  const attached = new Set(seen.flatMap((item) => (item.route === 'by-name' ? attachmentsToPutBack(item, items) : [])));
  const finished = [...seen, ...items.filter(({ logicalId }) => attached.has(logicalId))];
  const progress = withItems(step.operation, finished, { progress: 'done' });
  await step.record({ items: progress, waitingSince: undefined, failures: 0 });
  return seen.length;
}
