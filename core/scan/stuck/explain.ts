import pMap from 'p-map';
import { type CureStep, cureStepsOf, listedCure } from '../../model/cure.ts';
import { repairCommand } from '../../model/deferrals.ts';
import { safeTextOf } from '../../model/errors.ts';
import type { Finding } from '../../model/finding.ts';
import { someOf } from '../../model/phrases.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import { discardingWrites } from '../../model/ports/store.ts';
import { isInProgress, isStable } from '../../model/stack.ts';
import { isDrift } from '../../model/verdict.ts';
import { isTracked, loadDeployed } from '../../stacks/deployed.ts';
import type { ScanPorts } from '../../stacks/scan-request.ts';
import { selectStacks } from '../../stacks/select.ts';
import { isDeleted, liveStack, type StackNode } from '../../stacks/tree.ts';
import { formerId, unknownStack } from '../missing-stack.ts';
import type { ScanReport } from '../report.ts';
import { scan } from '../scan.ts';
import { hasFailed } from '../suspects.ts';
import { type Diagnosis, diagnose, unlessUnreadable } from './diagnose.ts';
import { adviceOn, hasStopped, isStuck } from './finding.ts';
import { blockersOf, firstFailure } from './setbacks.ts';
import { exitOf } from './way-out.ts';

export interface ExplainedFailure {
  stackPath: string;
  logicalId: string;
  resourceType: string;
  status: string;
  at: string;
  /** AWS's own words. These and the details can quote a secret. */
  reason?: string | undefined;
  cause: string;
  summary: string;
  details: string[];
}

export interface Explanation {
  result: 'stack-stuck' | 'deploy-failed' | 'deploy-in-progress' | 'no-failure';
  stackId: string;
  stackPath: string;
  status: string;
  firstFailure?: ExplainedFailure | undefined;
  /** What the stack has stopped on, or is waiting for, beside that. */
  blockers: ExplainedFailure[];
  /** Resources that a failed deletion has not reached yet, and that something holds. */
  alsoHeld: string[];
  findings: Finding[];
  cure: string[];
  cureSteps?: CureStep[] | undefined;
}

/** The stack that was named, or its root where the failure is that one's. A failed creation can have deleted it. */
async function subjectOf(asked: string, ports: ScanPorts): Promise<StackNode> {
  const { stacks } = ports.cloud;
  const [node] = (await selectStacks({ stacks: [asked] }, stacks)).tops;
  if (node) {
    const root = node.stack.rootId ? await liveStack(node.stack.rootId, stacks) : undefined;
    return root && (hasFailed(root) || !isStable(root.status)) ? { stack: root, path: root.name } : node;
  }
  const stack = await stacks.describeStack(await formerId(asked, ports));
  if (!stack) throw unknownStack(asked, ports);
  return { stack, path: stack.name };
}

async function inFull(diagnosis: Diagnosis, cloud: Cloud): Promise<ExplainedFailure> {
  const { node, event, cause } = diagnosis;
  const { logicalId, type: resourceType, status, at, reason } = event;
  const unread = (error: unknown) => [`More could not be read: ${safeTextOf(error)}`];
  const details = (await cause.details?.(diagnosis, cloud).catch(unread)) ?? [];
  const summary = cause.summary(diagnosis);
  return { stackPath: node.path, logicalId, resourceType, status, at, reason, cause: cause.name, summary, details };
}

/** CloudFormation does not try what a failed resource needs, so each attempt would show only one layer of blockers. */
async function heldBehind(nodes: StackNode[], cloud: Cloud): Promise<string[]> {
  const lines = await pMap(new Map(nodes.map((node) => [node.stack.id, node])).values(), async ({ stack, path }) => {
    const deployed = await loadDeployed(stack, cloud).catch(unlessUnreadable);
    const standing = deployed?.resources.filter(isTracked) ?? [];
    const untried = standing.filter(
      (one) => one.status !== 'DELETE_FAILED' && !deployed?.resolver.isRetained(one.logicalId),
    );
    return pMap(untried, async ({ logicalId, type, physicalId }) => {
      const holders = (await cloud.clues.holdersOf(type, physicalId).catch(unlessUnreadable)) ?? [];
      const strangers = holders.filter(({ id }) => !standing.some((one) => one.physicalId === id));
      return strangers.length > 0
        ? `${path} > ${logicalId} is held by ${someOf(strangers.map(({ what }) => what))}.`
        : [];
    });
  });
  return lines.flat(2);
}

async function stepsFor(node: StackNode, diagnoses: Diagnosis[], scanned: ScanReport | undefined, cloud: Cloud) {
  const { stack } = node;
  const stuck = scanned?.findings.find((one) => isStuck(one) && one.stackId === stack.id);
  const [deferral] = scanned?.deferrals ?? [];
  const hasTicket = (scanned?.tickets.length ?? 0) > 0;
  // A finding's cure ends by pointing here.
  if (stuck && (hasTicket || !stuck.wayOut || !deferral)) return cureStepsOf(stuck)?.slice(0, -2) ?? [];
  const advice = adviceOn(diagnoses);
  const isByDeletion = diagnoses.some(({ cause }) => cause.name === 'deleted');
  if (hasTicket && isByDeletion) {
    const items = scanned?.tickets.flatMap((ticket) => ticket.items) ?? [];
    const [withheld] = items.filter(({ recommended }) => recommended === 'leave').flatMap((item) => item.withheld);
    const ticket = ['To see how Unwedge can repair the deletion:', repairCommand({ stackId: stack.id })];
    return [...advice, ...(withheld ? [withheld.explanation, ...(cureStepsOf(withheld) ?? [])] : ticket)];
  }
  if (deferral && (isByDeletion || stuck)) return [...advice, deferral.explanation, ...(cureStepsOf(deferral) ?? [])];
  if (isStable(stack.status) || isDeleted(stack)) {
    return diagnoses.length > 0 ? [...advice, 'Nothing holds the stack: mend the cause, and deploy again.'] : [];
  }
  return [...advice, ...(await exitOf(stack, diagnoses, [], cloud.stacks)).steps];
}

/** Why a stack is stuck or last failed, in AWS's words, and the way out. It rests on a scan, and stores nothing. */
export async function explain(asked: string, given: ScanPorts): Promise<Explanation> {
  const ports = { ...given, store: discardingWrites(given.store) };
  const { cloud } = ports;
  const node = await subjectOf(asked, ports);
  const { stack } = node;
  const isAtRest = isStable(stack.status) || isDeleted(stack) || stack.status === 'ROLLBACK_COMPLETE';
  const [scanned, first, blockers] = await Promise.all([
    isDeleted(stack) ? undefined : scan({ stacks: [stack.id] }, ports),
    firstFailure(node, cloud.stacks),
    isAtRest ? [] : blockersOf(node, cloud.stacks),
  ]);
  const all = scanned?.findings ?? [];
  const findingsIn = async (one: StackNode) => all.filter(({ stackId }) => stackId === one.stack.id);
  const others = blockers.filter(({ event }) => event.id !== first?.event.id);
  const diagnoses = (await diagnose([...(first ? [first] : []), ...others], findingsIn, cloud)).filter(
    ({ cause }) => cause.name !== 'cancelled',
  );
  const failures = await pMap(diagnoses, (one) => inFull(one, cloud), { concurrency: 4 });
  const isDeleting = stack.status === 'DELETE_FAILED' || stack.status === 'ROLLBACK_FAILED';
  const isHeld = all.some(isStuck) || hasStopped(stack);
  const unheld = isInProgress(stack.status) ? 'deploy-in-progress' : first ? 'deploy-failed' : 'no-failure';
  return {
    result: isHeld ? 'stack-stuck' : unheld,
    stackId: stack.id,
    stackPath: node.path,
    status: stack.status,
    firstFailure: first && failures[0],
    blockers: failures.slice(first ? 1 : 0),
    alsoHeld: isDeleting ? await heldBehind([node, ...blockers.map((one) => one.node)], cloud) : [],
    findings: all.filter(({ verdict }) => verdict === 'unconfirmed' || isDrift(verdict)),
    ...listedCure(await stepsFor(node, diagnoses, scanned, cloud)),
  };
}
