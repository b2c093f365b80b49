import type { DeferralReason } from '../model/deferrals.ts';
import { digestOf } from '../model/digest.ts';
import { type OperationItem, restoresUnderWay } from '../model/operation.ts';
import { isoNow } from '../model/ports/clock.ts';
import type { Presence } from '../model/ports/prober.ts';
import { isAbsent } from '../model/ports/prober.ts';
import type { Blueprint, Note, RestoreJournal } from '../model/ports/remedies.ts';
import { TOKEN_PREFIX } from '../model/tokens.ts';
import { Halt, halt } from '../plans/halt.ts';
import { attachmentsToPutBack, blueprintIn, loadBlueprints } from './blueprints.ts';
import { probeItems, unchangedStack } from './evidence.ts';
import type { BringBackRoute } from './next-in-line.ts';
import { byType, itemsOnRoute, nextInLine } from './next-in-line.ts';
import { itemsInSession } from './session-policy.ts';
import type { Step, StepResult } from './step.ts';
import { withItems } from './step.ts';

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
    const blueprint = blueprintIn(blueprints, item.logicalId, step);
    if (blueprint.backup) return restoreBackup(step, item, blueprint);
    let isJustMade = false;
    const fence = () => {
      isJustMade = true;
      return step.fenceChange();
    };
    const result = await step.cloud.remedies.recreate(blueprint, id, fence, noteOn(step, item));
    if (result !== 'untagged') return result === 'done';
    if ((hasWritten || isJustMade) && (await tagsMayLag(step, item, isJustMade))) return false;
    return nameTaken(step, item);
  });
}

function nameTaken({ operation }: Step, { physicalId }: OperationItem): Halt {
  const explanation = `Someone else has made ${physicalId} in the meantime. It was left alone.`;
  return halt(operation, 'supersede', 'name-taken', explanation, 'To see what is left to repair:');
}

async function restoreBackup(step: Step, item: OperationItem, blueprint: Blueprint): Promise<boolean | Halt> {
  const { id } = step.operation;
  const { logicalId, physicalId } = item;
  const journal: RestoreJournal = {
    token: `${TOKEN_PREFIX}${id}-${digestOf(logicalId).slice(0, 16)}`,
    get state() {
      return step.operation.items.find((one) => one.logicalId === logicalId)?.restoration;
    },
    note(change) {
      const restoration = { ...journal.state, ...change };
      // The patience for other waits runs from the end of a restore.
      const hasEnded = journal.state?.underWay && !restoration.underWay;
      const waitingSince = hasEnded ? undefined : step.operation.waitingSince;
      return step.record({ items: withItems(step.operation, [item], { restoration }), waitingSince });
    },
  };
  const outcome = await step.cloud.remedies.restoreBackup(blueprint, id, journal, step.fenceChange);
  const underWay = typeof outcome === 'object' ? outcome.underWay : undefined;
  if (underWay !== journal.state?.underWay) await journal.note({ underWay });
  const end = (reason: DeferralReason, explanation: string, cure: string) =>
    halt(step.operation, 'end', reason, explanation, cure);
  switch (outcome) {
    case 'name-taken':
      return nameTaken(step, item);
    case 'backup-gone':
      return end('no-longer-recoverable', `The backup of ${logicalId} is gone.`, 'Get a ticket with what is left:');
    case 'job-failed':
      return end(
        'aws-error',
        `AWS Backup's job ${journal.state?.jobId} did not restore ${logicalId}. It ran as ${blueprint.backup?.roleArn}.`,
        "Read the job's status message, and give that role the rights to restore if it lacks them. Then:",
      );
    case 'misfit':
      return end(
        'needs-replacement',
        `${physicalId} was restored with other keys than ${logicalId} declares.`,
        'Move its data and delete it. Then:',
      );
    default:
      return outcome === 'done';
  }
}

function noteOn({ forensics, operation, save }: Step, { logicalId }: OperationItem): Note {
  const file = `creating-${logicalId}.json`;
  return { load: () => forensics.load(operation.id, file), save: (text) => save(file, text) };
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
  const hasBegunMore = restoresUnderWay(step.operation).length > restoresUnderWay(operation).length;
  return finished || hasBegunMore ? 'again' : 'wait';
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

export const creationOf = (presence: Presence | undefined) =>
  presence?.state === 'present' ? presence.createdAt : undefined;

/** Journals those that a probe no longer finds gone, since the next write may need them. Gives their number. */
async function finishItems(step: Step, back: OperationItem[]): Promise<number> {
  const answers = await probeItems(step, back);
  const seen = back.filter(({ logicalId }) => !isAbsent(answers.get(logicalId)));
  if (seen.length === 0) return 0;
  const { items } = step.operation;
  const attached = new Set(seen.flatMap((item) => (item.route === 'by-name' ? attachmentsToPutBack(item, items) : [])));
  const finished = [...seen, ...items.filter(({ logicalId }) => attached.has(logicalId))];
  const progress = withItems(step.operation, finished, { progress: 'done' }).map((item) => ({
    ...item,
    madeAt: creationOf(answers.get(item.logicalId)) ?? item.madeAt,
  }));
  await step.record({ items: progress, waitingSince: undefined, failures: 0 });
  return seen.length;
}
