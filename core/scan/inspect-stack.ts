import { safeTextOf } from '../model/errors.ts';
import { identityOf } from '../model/finding.ts';
import type { GapCause } from '../model/gap.ts';
import { isoNow } from '../model/ports/clock.ts';
import { isInProgress } from '../model/stack.ts';
import type { FindingsRecord } from '../records/findings.ts';
import type { Inventory } from '../records/inventory.ts';
import { withdrawCurrentTicket } from '../records/tickets.ts';
import { gapOf } from '../stacks/labels.ts';
import { isDeleted, type StackNode } from '../stacks/tree.ts';
import { assess, carryAll } from './assess.ts';
import { checksOf, neverCameUp } from './checks.ts';
import { conclude } from './conclude.ts';
import { markExplained, stalled, unexplained } from './failures.ts';
import { reportMissing } from './missing-stack.ts';
import { type Answer, firstLook, hasTurnedBack, holdSpikes, secondLook, tally } from './observe.ts';
import { readStack, type StackContents } from './read-stack.ts';
import { afresh, type ScanRun } from './run.ts';
import { blockOf, type StackResult } from './stack-result.ts';
import type { Slot } from './stored-state.ts';
import { isStuck, withStuck } from './stuck/finding.ts';

interface Slots {
  findings: Slot<FindingsRecord>;
  inventory: Slot<Inventory>;
}

type Read = { node: StackNode; slots: Slots; contents: StackContents };
type Skipped = { node: StackNode; slots?: Slots; contents?: undefined; cause: GapCause; detail: string };
/** A stack whose records and resource list have been read, or the reason why not. */
export type Opened = Read | Skipped;

/** A stack after its first round of probes. */
export type Probed = (Read & { answers: Answer[]; absentTypes: string[] }) | Skipped;

const MAX_LOOKS = 4;
// A scan that agrees with the store writes nothing, so it cannot make a slower scan's write fail.
const LATE_WRITE_MS = 15_000;

async function openSlots({ stack }: StackNode, { stored }: ScanRun): Promise<Slots> {
  const [findings, inventory] = await Promise.all([stored.findings.open(stack.id), stored.inventory.open(stack.id)]);
  return { findings, inventory };
}

export async function passOver(node: StackNode, run: ScanRun): Promise<StackResult> {
  const detail = `Workers timed out or crashed on ${node.path}, or on a stack nested in it.`;
  return skip({ node, slots: await openSlots(node, run), cause: 'stack-unfinished', detail }, [], run);
}

/** The records are read before any probe, so a write that finds them unchanged carries the newest observation. */
export async function openStack(node: StackNode, run: ScanRun): Promise<Opened> {
  const { stack } = node;
  let slots: Slots | undefined;
  try {
    slots = await openSlots(node, run);
    if (isInProgress(stack.status)) {
      return {
        node,
        slots,
        cause: neverCameUp(stack) ? 'no-live-resource' : 'stack-in-progress',
        detail: stack.status,
      };
    }
    return { node, slots, contents: await readStack(node, slots.inventory.value, run) };
  } catch (error) {
    return { node, slots, cause: 'stack-unreadable', detail: safeTextOf(error) };
  }
}

const unreadable = ({ node, slots }: Opened, error: unknown): Skipped => ({
  node,
  slots,
  cause: 'stack-unreadable',
  detail: safeTextOf(error),
});

/** Never rejects: whatever goes wrong with one stack is a gap in that stack. */
export async function probeStack(opened: Opened, children: StackNode[], run: ScanRun): Promise<Probed> {
  if (!opened.contents) return opened;
  const { node, slots, contents } = opened;
  try {
    const checks = checksOf(contents, slots.findings.value?.findings ?? [], run.request);
    const answers = await firstLook(checks, contents, new Set(children.map(({ stack }) => stack.id)), run);
    return { ...opened, answers, absentTypes: tally(answers, node.stack, run) };
  } catch (error) {
    return unreadable(opened, error);
  }
}

/** From probes to stored findings. If the stack or its record changes meanwhile, it looks again. Never rejects. */
export async function concludeStack(first: Probed, children: StackNode[], firstRun: ScanRun): Promise<StackResult> {
  let [probed, run, hadTicket] = [first, firstRun, false];
  try {
    for (let looks = 1; probed.contents; looks++) {
      let { node } = probed;
      const answers = await secondLook(holdSpikes(probed.answers, run), probed.contents, run);
      if ('movedOn' in answers) {
        if (!answers.movedOn || isDeleted(answers.movedOn)) return await reportMissing(node.stack.id, run);
        if (looks === MAX_LOOKS) {
          probed = { node, slots: probed.slots, cause: 'stack-in-progress', detail: 'It changed during every look.' };
          break;
        }
        node = { ...node, stack: answers.movedOn };
      } else {
        const { result, isOutdated } = await record(probed, answers, children, run);
        if (hadTicket && !result.ticket) await withdrawCurrentTicket(run.store, node.stack.id);
        // Looking again, rather than comparing clocks with another scan, makes sure of having the newer word.
        if (!isOutdated || looks === MAX_LOOKS) return result;
        hadTicket = result.ticket !== undefined;
      }
      run = afresh(run);
      probed = await probeStack(await openStack(node, run), [], run);
    }
    if (hadTicket) await withdrawCurrentTicket(run.store, probed.node.stack.id);
    return await skip(probed as Skipped, children, run);
  } catch (error) {
    return skip(unreadable(probed, error), children, run);
  }
}

/** Stores what the answers show. It is outdated if another scan wrote first, or a resource has changed since. */
async function record({ node, slots, contents }: Read, answers: Answer[], children: StackNode[], run: ScanRun) {
  const lookedAt = run.clock.now();
  const last = slots.findings.value;
  // A damaged record may have had a ticket, which nothing else would withdraw.
  if (slots.findings.exists && !last) await withdrawCurrentTicket(run.store, node.stack.id);
  const assessment = assess(answers, last?.findings ?? [], contents, isoNow(run.clock));
  const { record, changed, gaps, ...conclusion } = await conclude(assessment, contents, last, run);
  const failures = markExplained(contents.inventory.failures, conclusion.findings);
  const [isStored] = await Promise.all([
    slots.findings.replace(record),
    slots.inventory.replace({ ...withIdentities(contents.inventory, answers), failures }),
  ]).catch((error: unknown) => {
    gaps.push(gapOf(node, 'not-recorded', safeTextOf(error)));
    return [];
  });
  const resources = contents.inventory.resources.length;
  const checked = answers.filter(({ check, outcome }) => check.resource && isDefinite(outcome)).length;
  const block = blockOf(node, {
    resources,
    checked,
    nestedStacks: children.length,
    changed: changed && isStored !== false,
  });
  const isLate = run.clock.now() - lookedAt > LATE_WRITE_MS;
  return {
    result: { ...conclusion, block, gaps, failures: unexplained(failures, node, children) },
    isOutdated: isStored === false || (isLate && (await hasTurnedBack(answers, contents, run))),
  };
}

const isDefinite = (outcome: Answer['outcome']): boolean =>
  outcome.kind === 'sound' || (outcome.kind === 'finding' && outcome.verdict !== 'unconfirmed');

function withIdentities(inventory: Inventory, answers: Answer[]): Inventory {
  const outcomes = new Map(answers.map(({ check, outcome }) => [check.resource, outcome]));
  const resources = inventory.resources.map((resource) => {
    const outcome = outcomes.get(resource);
    return outcome?.kind === 'sound' ? { ...resource, seen: outcome.seen } : resource;
  });
  return { ...inventory, resources };
}

/** Nothing is written for a stack that was not checked, unless it is stuck. */
async function skip(
  { node, slots, cause, detail }: Skipped,
  children: StackNode[],
  run: ScanRun,
): Promise<StackResult> {
  const gaps = [gapOf(node, cause, detail)];
  const noEvents = (error: unknown) => void gaps.push(gapOf(node, 'events-unreadable', safeTextOf(error)));
  const last = slots?.findings.value;
  const earlier = last?.findings ?? [];
  const carried = carryAll(earlier, node);
  const checked =
    cause === 'stack-in-progress' ? await withStuck(carried, node, earlier, run).catch(noEvents) : undefined;
  const { findings, open } = checked ?? carried;
  const [now, before] = [findings, earlier].map((all) => all.filter(isStuck).map(identityOf).join());
  const notRecorded = (error: unknown) => void gaps.push(gapOf(node, 'not-recorded', safeTextOf(error)));
  const isStored = now !== '' && (await slots?.findings.replace({ ...last, findings: open }).catch(notRecorded));
  return {
    block: blockOf(node, { nestedStacks: children.length, changed: isStored === true && now !== before }),
    findings,
    failures: cause === 'stack-in-progress' ? await stalled(node, children, run).catch(noEvents) : [],
    gaps,
  };
}
