import { isDeepStrictEqual } from 'node:util';
import { storesData } from '../../catalog/stored-data.ts';
import { type CureStep, cureStepsOf, listedCure } from '../../model/cure.ts';
import { operationInFlight, repairCommand } from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import type { Gap } from '../../model/gap.ts';
import { isLeaving, type Operation } from '../../model/operation.ts';
import { isWorking } from '../../model/phases.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import { isInProgress } from '../../model/stack.ts';
import type { Deferral } from '../../model/ticket.ts';
import type { StackBlock } from '../../scan/report.ts';
import { isStuck } from '../../scan/stuck/finding.ts';
import { isTracked, loadDeployed } from '../../stacks/deployed.ts';
import { statusDeferral } from '../../stacks/status.ts';
import { retainedBy } from '../../template/marker.ts';
import type { DeployEffect } from './foresee.ts';
import type { PreflightNote } from './report.ts';
import { type Case, type Ruling, ruleOnDependency, ruleOnResource, warnOf } from './rules.ts';

export type Note = PreflightNote & Ruling;

/** What the pre-flight has learnt of one stack. */
export interface StackFacts {
  block: StackBlock;
  findings: Finding[];
  gaps: Gap[];
  /** Physical ids whose single read showed that they exist, and not when they were made. */
  undated: ReadonlySet<string>;
  operation?: Operation;
  effect?: DeployEffect;
}

/** In these a deploy tool can go on: it deletes the failed stack first, or retries with rollback disabled. */
const DEPLOYABLE_STATUSES = ['ROLLBACK_COMPLETE', 'CREATE_FAILED', 'UPDATE_FAILED'];

const UNDATED: Case['gap'] = {
  permanent: false,
  detail: 'Its service lists it, and would not say when it was made.',
  cure: 'Allow this caller to describe it, and check again.',
};

/** The scan's own way out. Where that is a ticket, or rests on the repair of a deletion, `repair` shows it. */
function wayOutOf(stackId: string, findings: Finding[], byStatus: Deferral): CureStep[] {
  const stuck = findings.find(isStuck);
  if (stuck && !stuck.wayOut) return cureStepsOf(stuck) ?? [];
  const byHand = cureStepsOf(byStatus) ?? [];
  return ['To see how Unwedge can free the stack:', repairCommand({ stackId }), 'Or by hand:', ...byHand];
}

export function stackNotes(
  { stackId, rootStackId, stackName, stackPath, status, isExpress }: StackBlock,
  findings: Finding[],
  operation?: Operation,
): Note[] {
  const notes: Note[] = [];
  const byStatus = stackId === rootStackId ? statusDeferral(stackId, status, [], isExpress) : undefined;
  if (byStatus) {
    const weight = isInProgress(status) || DEPLOYABLE_STATUSES.includes(status) ? 'warnings' : 'blockers';
    const { explanation } = byStatus;
    const { cure, cureSteps } = isInProgress(status) ? byStatus : listedCure(wayOutOf(stackId, findings, byStatus));
    notes.push({ stackName, stackPath, weight, reason: 'stack-status', explanation, cure, cureSteps });
  }
  if (operation && isWorking(operation.phase)) {
    const { explanation, cure, cureSteps } = operationInFlight(operation, operation);
    const ruling: Ruling = { weight: 'blockers', reason: 'operation-running', explanation, cure, cureSteps };
    notes.push({ stackName, stackPath, operationId: operation.id, ...ruling });
  }
  return notes;
}

/** With no template given, a healthy stack costs no call here. */
export async function resourceNotes(facts: StackFacts, cloud: Cloud): Promise<Note[]> {
  const { block, gaps, undated, operation, effect } = facts;
  const { stackId, stackName, stackPath } = block;
  const findings = facts.findings.filter(({ verdict }) => !['modified', 'recovered', 'stuck'].includes(verdict));
  const forgotten = operation?.items.filter((item) => item.route === 'forget' && isLeaving(item)) ?? [];
  if (!effect && findings.length + forgotten.length === 0) return [];
  const stack = effect ? undefined : await cloud.stacks.describeStack(stackId);
  const deployed = stack ? await loadDeployed(stack, cloud) : effect?.deployed;
  if (!deployed) return [];
  const resources = deployed.resources.filter(isTracked);

  const namesakes = findings.filter((one) => one.verdict === 'replaced' && storesData(one.resourceType) !== 'no');
  const isReadBy = (reader: string, { logicalId }: Finding) =>
    deployed.graph
      .dependantsOf(logicalId)
      .some((use) => use.section === 'Resources' && use.logicalId === reader && use.kind !== 'DependsOn');

  const ofResources = resources.flatMap(({ logicalId, type: resourceType, physicalId }): Note[] => {
    const own = findings.filter((one) => one.logicalId === logicalId && !one.missing);
    const item = forgotten.find((one) => one.logicalId === logicalId && one.physicalId === physicalId);
    const operationId = item ? operation?.id : retainedBy(deployed.template, logicalId);
    const { fate, danger } = effect?.prospects.get(logicalId) ?? {};
    const isLetGo = fate !== undefined && fate !== 'kept';
    const ruling = ruleOnResource({
      stackId,
      logicalId,
      resourceType,
      finding: own.find(({ verdict }) => verdict === 'confirmed') ?? own[0],
      gap: gaps.find((gap) => gap.logicalId === logicalId) ?? (undated.has(physicalId) ? UNDATED : undefined),
      forgetting: operation && item && { operation, item },
      operationId,
      namesakesRead: namesakes.filter((one) => isReadBy(logicalId, one)).map((one) => one.logicalId),
      isRetained: isLetGo ? !danger : deployed.resolver.isRetained(logicalId) && !(fate && danger),
      fate,
      danger,
    });
    return ruling ? [{ stackName, stackPath, logicalId, resourceType, physicalId, operationId, ...ruling }] : [];
  });

  const isUnchanged = (logicalId: string) => {
    const { before, after } = effect?.stage ?? {};
    if (!before || !after) return effect?.prospects.get(logicalId)?.fate !== 'removed';
    return isDeepStrictEqual(after.template.Resources[logicalId], before.template.Resources[logicalId]);
  };
  const held = new Set(resources.map(({ logicalId }) => logicalId));
  const others = findings.filter(({ missing, logicalId }) => missing ?? !held.has(logicalId));
  const ofOthers = others.map((finding): Note => {
    const { logicalId, resourceType, verdict } = finding;
    const ruling =
      verdict === 'dependency-missing' ? ruleOnDependency(finding, isUnchanged(logicalId)) : warnOf(finding);
    return { stackName, stackPath, logicalId, resourceType, ...ruling };
  });
  return [...ofResources, ...ofOthers];
}
