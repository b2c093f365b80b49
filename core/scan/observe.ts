import { safeTextOf } from '../model/errors.ts';
import type { Presence, Survey } from '../model/ports/prober.ts';
import { rootIdOf, type Stack } from '../model/stack.ts';
import { isDrift } from '../model/verdict.ts';
import { type Check, standingFinding } from './checks.ts';
import { judge, type Outcome, unconfirmed } from './judge.ts';
import { faultOfRepairElsewhere } from './made-elsewhere.ts';
import { type StackContents, versionOf } from './read-stack.ts';
import type { ScanRun } from './run.ts';
import { SPIKE_HOLD_MINUTES } from './spike.ts';

export interface Answer {
  check: Check;
  outcome: Outcome;
}

const PRESENT: Presence = { state: 'present' };
const NO_ANSWER: Presence = { state: 'not-read', cause: 'read-aborted' };

/** Puts a stack's checks to the scan's one survey. Nested stacks that were just described need no probe. */
export function firstLook(
  checks: Check[],
  contents: StackContents,
  childIds: Set<string>,
  run: ScanRun,
): Promise<Answer[]> {
  const isChild = (check: Check) => check.resource !== undefined && childIds.has(check.physicalId);
  const own = checks.filter((check) => check.resource !== undefined && !isChild(check));
  const dependencies = new Map(checks.filter((check) => !check.resource).map((check) => [sharingKey(check), check]));
  const unasked = [...dependencies].filter(([key]) => !run.sharedAnswers.has(key));
  const presences = ask([...own, ...unasked.map(([, check]) => check)], run.survey);
  for (const [key, check] of unasked)
    run.sharedAnswers.set(
      key,
      presences.then((all) => all.get(check)),
    );

  async function presenceOf(check: Check) {
    if (isChild(check)) return PRESENT;
    return check.resource ? (await presences).get(check) : run.sharedAnswers.get(sharingKey(check));
  }
  return Promise.all(checks.map(async (check) => answer(check, await presenceOf(check), contents, run)));
}

const sharingKey = ({ target }: Check): string =>
  typeof target === 'string' ? target : JSON.stringify([target.type, target.physicalId, target.properties]);

async function ask(checks: Check[], survey: Survey, singly = false): Promise<Map<Check, Presence | undefined>> {
  const asked = checks.flatMap((check) =>
    typeof check.target === 'string' ? [] : [{ check, target: singly ? { ...check.target, singly } : check.target }],
  );
  const presences = await survey.check(asked.map(({ target }) => target));
  return new Map(asked.map(({ check }, index) => [check, presences[index]]));
}

async function answer(
  check: Check,
  presence: Presence | undefined,
  contents: StackContents,
  run: ScanRun,
): Promise<Answer> {
  if (typeof check.target === 'string') return { check, outcome: { kind: 'gap', cause: check.target } };
  const outcome = await judge(check, presence ?? NO_ANSWER, contents, run.clock);
  if (outcome.kind !== 'sound' || !check.resource || !presence) return { check, outcome };
  return { check, outcome: (await faultOfRepairElsewhere(check.resource, presence, contents, run.cloud)) ?? outcome };
}

function isNewDrift({ check, outcome }: Answer): boolean {
  return outcome.kind === 'finding' && isDrift(outcome.verdict) && outcome.verdict !== standingFinding(check)?.verdict;
}

const isClosing = ({ check, outcome }: Answer): boolean =>
  outcome.kind === 'sound' && isDrift(check.earlier?.verdict ?? 'recovered');

const isTurning = (answer: Answer): boolean => isNewDrift(answer) || isClosing(answer);

/** A pending deletion is left out: no outage makes a service give a deletion date. */
function isNewAbsence(answer: Answer): boolean {
  const { outcome } = answer;
  return isNewDrift(answer) && outcome.kind === 'finding' && outcome.verdict === 'confirmed' && !outcome.reversal;
}

/** Counts the answers, and gives the types of the new absences, which wait until other stacks rule a spike out. */
export function tally(answers: Answer[], stack: Stack, { spikes }: ScanRun): string[] {
  for (const { check, outcome } of answers) {
    if (check.resource && outcome.kind === 'sound') spikes.countPresent(check.resourceType);
  }
  const absent = answers.filter(isNewAbsence).map(({ check }) => check.resourceType);
  for (const type of absent) spikes.countAbsent(type, rootIdOf(stack));
  return [...new Set(absent)];
}

export function holdSpikes(answers: Answer[], { spikes, clock }: ScanRun): Answer[] {
  return answers.map((answer) => {
    const { check, outcome } = answer;
    if (!isNewAbsence(answer) || outcome.kind !== 'finding') return answer;
    const standing = standingFinding(check);
    const isHeld =
      standing?.doubt === 'absence-spike'
        ? clock.now() < Date.parse(standing.firstSeenAt) + SPIKE_HOLD_MINUTES * 60_000
        : spikes.isSpike(check.resourceType);
    return isHeld ? { check, outcome: unconfirmed('absence-spike', outcome.evidence) } : answer;
  });
}

/**
 * No verdict opens or closes on one answer, which may have waited in a queue for minutes. Each is asked again alone,
 * while CloudFormation says whether a deploy has touched the stack meanwhile. If one has, the result is the stack as
 * it is now.
 */
export async function secondLook(
  answers: Answer[],
  contents: StackContents,
  run: ScanRun,
): Promise<Answer[] | { movedOn: Stack | undefined }> {
  const { stack } = contents.node;
  const turning = answers.filter(isTurning).map(({ check }) => check);
  if (turning.length === 0) return answers;

  const [presences, now] = await Promise.all([
    ask(turning, run.cloud.prober.survey(), true),
    run.cloud.stacks.describeStack(stack.id).catch(safeTextOf),
  ]);
  if (typeof now === 'string') {
    const doubted = unconfirmed('not-checked', `The stack could not be read again to rule out a deploy: ${now}`);
    return answers.map((one) => (isNewDrift(one) ? { check: one.check, outcome: doubted } : one));
  }
  if (!now || versionOf(now) !== versionOf(stack)) return { movedOn: now };
  return Promise.all(
    answers.map((one) => (presences.has(one.check) ? answer(one.check, presences.get(one.check), contents, run) : one)),
  );
}

/** Whether a resource that opened a finding is back, or one that closed a finding is gone again. */
export async function hasTurnedBack(answers: Answer[], contents: StackContents, run: ScanRun): Promise<boolean> {
  const turned = answers.filter(isTurning);
  const checks = turned.map(({ check }) => check);
  const presences = await ask(checks, run.cloud.prober.survey(), true);
  const later = await Promise.all(checks.map((check) => answer(check, presences.get(check), contents, run)));
  return later.some(({ outcome }, index) =>
    turned[index]?.outcome.kind === 'sound'
      ? outcome.kind === 'finding' && isDrift(outcome.verdict)
      : outcome.kind === 'sound',
  );
}
