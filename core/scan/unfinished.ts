import { type CureStep, prose, proseCure } from '../model/cure.ts';
import { repairCommand, resumeCommand } from '../model/deferrals.ts';
import type { Finding } from '../model/finding.ts';
import { findingKey } from '../model/finding.ts';
import type { Operation, OperationItem } from '../model/operation.ts';
import { consequencesOf, idsOf, isComingBack } from '../model/operation.ts';
import { isClosed } from '../model/phases.ts';
import { isoNow } from '../model/ports/clock.ts';
import { lastChangedAt, rootIdOf } from '../model/stack.ts';
import { isUnprotected } from '../plans/protection.ts';
import { lockHolder } from '../records/locks.ts';
import { labelsOf } from '../stacks/labels.ts';
import type { Assessment } from '../stacks/scan-step.ts';
import type { StackContents } from './read-stack.ts';
import type { ScanRun } from './run.ts';

// A resource that a repair has half made exists, and one that it has taken out is not in the stack. No probe finds
// either of them gone, so both would pass for sound. The journal and the template's marker say otherwise.

interface Unfinished {
  logicalId: string;
  resourceType: string;
  physicalId: string;
  evidence: string;
  /** The operation that can still finish it. */
  resumable?: string;
  /** Its new id or attribute has yet to reach the readers in other stacks of the tree. */
  awaitsRoot?: boolean;
}

function whatIsOpen(item: OperationItem, { phase }: Operation): string | undefined {
  if (isUnprotected(item)) return 'is forgetting it without a Retain policy, so a deploy that removes it deletes it';
  if (!isComingBack(item) || item.isVerified || phase === 'flip-applied') return undefined;
  return item.progress === 'removed'
    ? 'took it out of the stack, and has not added it again'
    : 'has not finished bringing it back';
}

/** What closed operations brought back in a nested stack, where no update of the root has succeeded since. */
async function awaitingRoot(closed: Operation[], { node, inventory }: StackContents, run: ScanRun) {
  const candidates = closed.flatMap((operation) =>
    operation.items
      .filter((item) => item.progress !== 'pending' && !item.isVerified && consequencesOf(item)?.reachesParent)
      .map((item) => ({ item, operation })),
  );
  if (candidates.length === 0) return [];
  const root = await run.cloud.stacks.describeStack(rootIdOf(node.stack));
  return candidates.flatMap(({ item, operation: { id, expected, history } }): Unfinished[] => {
    // Both times are CloudFormation's own, which this machine's clock need not agree with.
    const isDeployedSince = root?.status === 'UPDATE_COMPLETE' && lastChangedAt(root) > (expected?.changedAt ?? '');
    const isPassedOn = isDeployedSince || history.some(({ phase }) => phase === 'verifying');
    const physicalId = inventory.resources.find(({ logicalId }) => logicalId === item.logicalId)?.physicalId;
    if (isPassedOn || !physicalId) return [];
    const evidence = `Operation ${id} ended before the root stack's resources were pointed at it.`;
    return [{ ...item, physicalId, evidence, awaitsRoot: true }];
  });
}

async function unfinishedIn(contents: StackContents, hasFindings: boolean, run: ScanRun): Promise<Unfinished[]> {
  const { node, inventory } = contents;
  const { stack } = node;
  const isLocked = (await run.lockedRoots()).has(rootIdOf(stack));
  const holder = isLocked ? await lockHolder(rootIdOf(stack), run.store).catch(() => undefined) : undefined;
  const found = new Map<string, Unfinished>();

  // Findings last from the deletion to the verification, so a stack with none has no closed operation to ask about.
  const closed = hasFindings ? (await contents.operations()).filter(({ phase }) => isClosed(phase)) : [];
  for (const { id, items, hasWritten, expected, updatedAt } of closed) {
    const isDeployedSince = stack.status === 'UPDATE_COMPLETE' && lastChangedAt(stack) !== expected?.changedAt;
    // A deploy may go by the attributes that CloudFormation remembers, and then leaves their readers as they were.
    const isOlder = (time: string) => time < updatedAt && time < lastChangedAt(stack);
    const untouched = idsOf(inventory.resources.filter((resource) => isOlder(resource.updatedAt)));
    const isRepointed = (item: OperationItem) =>
      isDeployedSince &&
      !consequencesOf(item)?.readers.some(
        ({ logicalId }) => untouched.includes(logicalId) && item.facts.usedBy.some(({ name }) => name === logicalId),
      );
    for (const item of items.filter((one) => isComingBack(one) && one.route !== 'redeploy')) {
      const isHalfMade = hasWritten && item.progress !== 'done';
      // An adoption writes nothing, and still leaves its readers to be pointed at it.
      const hasStaleReaders = (hasWritten || item.progress === 'done') && item.readers && !isRepointed(item);
      if (isHalfMade || hasStaleReaders) {
        found.set(item.logicalId, { ...item, evidence: `Operation ${id} ended before it was whole.` });
      } else if (item.progress === 'done') found.delete(item.logicalId);
    }
  }
  for (const unfinished of await awaitingRoot(closed, contents, run)) found.set(unfinished.logicalId, unfinished);
  const { Id: markedBy, Rebuilding = {} } = inventory.marker ?? {};
  for (const [logicalId, resourceType] of Object.entries(Rebuilding)) {
    const evidence = `Operation ${markedBy} edited the template to rebuild it, and has not deployed the original again.`;
    const physicalId = inventory.resources.find((one) => one.logicalId === logicalId)?.physicalId ?? '';
    found.set(logicalId, { logicalId, resourceType, physicalId, evidence });
  }
  for (const item of holder?.stackId === stack.id ? holder.items : []) {
    const open = holder && whatIsOpen(item, holder);
    if (open) found.set(item.logicalId, { ...item, evidence: `Operation ${holder.id} ${open}.`, resumable: holder.id });
  }
  return [...found.values()];
}

function cureOf(
  { logicalId, resumable, awaitsRoot }: Unfinished,
  { node: { stack }, inventory }: StackContents,
): CureStep {
  const stackId = stack.id;
  if (resumable) return prose`If nothing is running it, finish it with: ${resumeCommand({ stackId, id: resumable })}`;
  if (awaitsRoot || logicalId in (inventory.marker?.Rebuilding ?? {})) return 'Deploy your source, unchanged.';
  return prose`Give it what the template declares, and then adopt it: ${repairCommand({ stackId })}`;
}

/** The assessment, in which nothing that a repair has left unfinished counts as sound, recovered or gone for good. */
export async function withUnfinished(
  assessment: Assessment,
  contents: StackContents,
  earlier: Finding[],
  run: ScanRun,
) {
  const { node } = contents;
  const known = (findings: Finding[], logicalId: string) => findings.find((one) => findingKey(one) === logicalId);
  const findings = (await unfinishedIn(contents, earlier.length > 0, run)).flatMap((unfinished): Finding[] => {
    const { logicalId, resourceType, physicalId, evidence, resumable } = unfinished;
    const { verdict = 'recovered' } = known(assessment.findings, logicalId) ?? {};
    const before = known(earlier, logicalId);
    const isMarked = logicalId in (contents.inventory.marker?.Rebuilding ?? {});
    const isHeld = contents.inventory.resources.some(
      (one) => one.logicalId === logicalId && one.physicalId === physicalId,
    );
    if (verdict !== 'recovered' && !(verdict === 'replaced' && resumable)) return [];
    if (!resumable && !isMarked && !(before && isHeld)) return [];
    return [
      {
        ...labelsOf(node),
        rootStackId: rootIdOf(node.stack),
        verdict: 'unfinished',
        logicalId,
        resourceType,
        physicalId,
        evidence,
        ...proseCure(cureOf(unfinished, contents)),
        canBeAdopted: resumable || isMarked || unfinished.awaitsRoot ? undefined : true,
        dependants: before?.dependants ?? [],
        constructPath: before?.constructPath,
        firstSeenAt: before?.firstSeenAt ?? isoNow(run.clock),
      },
    ];
  });
  const replaced = new Set(findings.map(findingKey));
  const withThem = (others: Finding[]) => [...others.filter((one) => !replaced.has(findingKey(one))), ...findings];
  return { ...assessment, findings: withThem(assessment.findings), open: withThem(assessment.open) };
}
