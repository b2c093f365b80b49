import { type CureStep, listedCure } from '../../model/cure.ts';
import { explainCommand, repairCommand } from '../../model/deferrals.ts';
import { safeTextOf } from '../../model/errors.ts';
import type { Finding } from '../../model/finding.ts';
import { groupBy } from '../../model/group-by.ts';
import { someOf } from '../../model/phrases.ts';
import { isoNow } from '../../model/ports/clock.ts';
import { isInProgress, lastChangedAt, NESTED_STACK_TYPE, rootIdOf, type Stack } from '../../model/stack.ts';
import { findingsRecords } from '../../records/findings.ts';
import { inventoryRecords } from '../../records/inventory.ts';
import { labelsOf } from '../../stacks/labels.ts';
import { nameInRoot } from '../../stacks/rollback-cleanup.ts';
import type { Assessment } from '../../stacks/scan-step.ts';
import type { StackNode } from '../../stacks/tree.ts';
import { assess } from '../assess.ts';
import { checksOf } from '../checks.ts';
import { STALLED_AFTER_MS } from '../failures.ts';
import { firstLook } from '../observe.ts';
import { readStack } from '../read-stack.ts';
import { afresh, type ScanRun } from '../run.ts';
import { type Diagnosis, diagnose } from './diagnose.ts';
import { blockersOf, firstFailure, type Setback } from './setbacks.ts';
import { type Exit, exitOf } from './way-out.ts';

const STUCK_STATUSES = [
  'UPDATE_ROLLBACK_FAILED',
  'UPDATE_FAILED',
  'CREATE_FAILED',
  'ROLLBACK_COMPLETE',
  'ROLLBACK_FAILED',
  'DELETE_FAILED',
  'IMPORT_ROLLBACK_FAILED',
];
const MOST_CAUSES = 5;

export const isStuck = ({ verdict }: Pick<Finding, 'verdict'>): boolean => verdict === 'stuck';

/** Whether the stack, and every nested stack that it waits for, has had no event for too long. */
async function isStalled(stack: Stack, run: ScanRun): Promise<boolean> {
  const { stacks } = run.cloud;
  const isRecent = (time: string) => Date.parse(time) >= run.clock.now() - STALLED_AFTER_MS;
  if (isRecent(lastChangedAt(stack))) return false;
  for await (const { at } of stacks.events(stack.id)) {
    if (isRecent(at)) return false;
    break;
  }
  for (const { type, status, physicalId } of await stacks.listResources(stack.id)) {
    const child =
      type === NESTED_STACK_TYPE && isInProgress(status) && physicalId && (await stacks.describeStack(physicalId));
    if (child && !(await isStalled(child, run))) return false;
  }
  return true;
}

const isAtWork = ({ status }: Stack) => isInProgress(status) && status !== 'REVIEW_IN_PROGRESS';
export const hasStopped = ({ status }: Stack) => STUCK_STATUSES.includes(status);

/**
 * The stack through which this one is to be freed, if it is stuck. A nested stack that is stuck along with its root is
 * part of the root's finding, and has one of its own only in a scan that leaves the root out.
 */
async function stackToFree(stack: Stack, run: ScanRun): Promise<Stack | undefined> {
  if (!(isAtWork(stack) ? await isStalled(stack, run) : hasStopped(stack))) return undefined;
  const root = stack.rootId && (await run.sharedReader.describeStack(stack.rootId));
  if (!root || !(isAtWork(root) || hasStopped(root))) return stack;
  return run.topIds.has(stack.id) && hasStopped(stack) && hasStopped(root) ? root : undefined;
}

/** A nested stack is concluded side by side with its root, so its suspects are judged here once more, and not stored. */
async function findingsInNested(node: StackNode, run: ScanRun): Promise<Finding[]> {
  if (isInProgress(node.stack.status) && !node.stack.status.includes('CLEANUP')) return [];
  const [record, inventory] = await Promise.all([
    findingsRecords(run.store).read(node.stack.id),
    inventoryRecords(run.store, run.place).read(node.stack.id),
  ]);
  const earlier = record?.kind === 'whole' ? record.value.findings : [];
  const contents = await readStack(node, inventory?.kind === 'whole' ? inventory.value : undefined, run);
  const checks = checksOf(contents, earlier, run.request).filter(({ isSuspect }) => isSuspect);
  return assess(await firstLook(checks, contents, new Set(), afresh(run)), earlier, contents, isoNow(run.clock))
    .findings;
}

function causesInWords(blockers: Diagnosis[], stackId: string): string[] {
  const real = blockers.filter(({ cause }) => cause.name !== 'cancelled');
  return [...groupBy(real, (one) => one.cause.summary(one))].slice(0, MOST_CAUSES).map(([summary, group]) => {
    const names = group.map(({ event }) => nameInRoot(event.stackId, stackId, event.logicalId));
    return `${names.length > 1 ? 'Each of ' : ''}${someOf(names)} ${summary}.`;
  });
}

/** Each piece of advice once, however many resources it is for. */
export function adviceOn(diagnoses: Diagnosis[]): CureStep[] {
  const steps = diagnoses.flatMap((one) => one.cause.advice(one));
  return [...new Map(steps.map((step) => [JSON.stringify(step), step])).values()].slice(0, MOST_CAUSES);
}

/** A creation that was rolled back has no resource left to stop on, so its cause is its first failure. */
async function setbacksOf(node: StackNode, { cloud }: ScanRun): Promise<Setback[]> {
  if (node.stack.status !== 'ROLLBACK_COMPLETE') return blockersOf(node, cloud.stacks);
  const first = await firstFailure(node, cloud.stacks);
  return first ? [first] : [];
}

/** Undefined where deletions are all that holds the stack, since their ticket says so and leads out. */
async function accountOf(node: StackNode, toFree: Stack, findings: Finding[], run: ScanRun) {
  const { stack } = node;
  const findingsIn = async (one: StackNode) => (one.stack.id === stack.id ? findings : findingsInNested(one, run));
  const blockers = await diagnose(await setbacksOf(node, run), findingsIn, run.cloud);
  const byRoot = ['The way out is through its root stack:', repairCommand({ stackId: toFree.id })];
  const { wayOut, steps, risksData }: Exit =
    toFree === stack ? await exitOf(stack, blockers, findings, run.cloud.stacks) : { steps: byRoot };
  const causes = [...new Set(blockers.map(({ cause }) => cause.name))].filter((name) => name !== 'cancelled');
  if (causes.join() === 'deleted' && !risksData && !isInProgress(stack.status)) return undefined;
  return { causes, wayOut, sentences: causesInWords(blockers, stack.id), steps: [...adviceOn(blockers), ...steps] };
}

/** The assessment, with the stack itself as a finding while it takes no deploy. Any other stack costs no call here. */
export async function withStuck(
  assessment: Assessment,
  node: StackNode,
  earlier: Finding[],
  run: ScanRun,
): Promise<Assessment> {
  const { stack } = node;
  const toFree = await stackToFree(stack, run);
  if (!toFree) return assessment;
  const account = await accountOf(node, toFree, assessment.findings, run).catch((error: unknown) => ({
    causes: [],
    wayOut: undefined,
    sentences: [`Its cause could not be read: ${safeTextOf(error)}`],
    steps: [],
  }));
  if (!account) return assessment;
  const { causes, wayOut, sentences, steps } = account;
  const silence = isInProgress(stack.status) ? `, with no event for over ${STALLED_AFTER_MS / 60_000} minutes` : '';
  const explain = explainCommand({ stackId: stack.id });
  const { cure, cureSteps } = listedCure([...steps, "For AWS's own words, and what else can be found:", explain]);
  const before = earlier.find(isStuck);
  const finding: Finding = {
    verdict: 'stuck',
    ...labelsOf(node),
    rootStackId: rootIdOf(stack),
    logicalId: stack.name,
    resourceType: NESTED_STACK_TYPE,
    physicalId: stack.name,
    evidence: [`The stack is in ${stack.status}${silence}.`, ...sentences].join(' '),
    cure: cure.join(' '),
    cureSteps,
    causes: causes.length > 0 ? causes : ['unknown'],
    wayOut,
    dependants: [],
    snoozedUntil: before?.snoozedUntil,
    firstSeenAt: before?.firstSeenAt ?? isoNow(run.clock),
  };
  const withIt = (others: Finding[]) => [...others.filter((one) => one.causes === undefined), finding];
  const open = toFree === stack ? withIt(assessment.open) : assessment.open;
  return { ...assessment, findings: withIt(assessment.findings), open };
}
