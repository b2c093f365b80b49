import { storesData } from '../../catalog/stored-data.ts';
import type { Difference, Finding } from '../../model/finding.ts';
import { someOf } from '../../model/phrases.ts';
import { shownPath } from '../../model/shown-values.ts';
import { NESTED_STACK_TYPE } from '../../model/stack.ts';
import { removalRisks } from '../../plans/tickets/items.ts';
import type { Compared } from '../../properties/compare-stack.ts';
import { shownValues } from '../../properties/secrecy.ts';
import { PATH_SEPARATOR } from '../../stacks/tree.ts';
import { isResolved, UNRESOLVED, unresolvedCause } from '../../template/unresolved.ts';
import { disposalOf, keepsItsName } from './disposal.ts';
import type { NestedLoss } from './nested.ts';
import type { Planned, PlannedEdit } from './plan.ts';
import type { Change, Drift, Hazard, Row } from './report.ts';
import type { Stage } from './sides.ts';

/** What is known of a stack's live state. */
export interface LiveView {
  stackPath: string;
  /** Confirmed deletions, in nested stacks too. */
  deletions: Finding[];
  /** By logical id: the live resource held against the deployed template, and against the new one. */
  againstDeployed: Map<string, Compared>;
  againstNext: Map<string, Compared>;
  nested: Map<string, NestedLoss[]>;
}

/** As far as its first list, whose entries the template and the live model number differently. */
function propertyOf({ path, shape }: PlannedEdit): string[] {
  const firstList = shape.indexOf('*');
  return firstList < 0 ? path : path.slice(0, firstList);
}

const overlap = (one: string, other: string): boolean =>
  one === '' || `${one}.`.startsWith(`${other}.`) || `${other}.`.startsWith(`${one}.`);

export function rowOf(planned: Planned, stage: Stage, live: LiveView): Row {
  const { edits, notes, heldType: _, ...subject } = planned;
  const { logicalId, action } = planned;
  const remaining = live.againstNext.get(logicalId)?.differences;
  const drift = (live.againstDeployed.get(logicalId)?.differences ?? []).map((difference): Drift => {
    const { path, declared, live: value } = difference;
    return { path, declared, live: value, fate: fateOf(difference, planned, remaining) };
  });
  const { isTouched, ...deleted } = onDeletions(planned, stage, live);
  const losses = deleted.deletion ? undefined : live.nested.get(logicalId);
  const data = losses ? onNestedData(losses) : onData(planned, stage, deleted.deletion);
  const isRefused = action === 'replace' && keepsItsName(planned, stage.after);
  const refusal = isRefused ? ['It keeps its custom name, so CloudFormation will refuse to replace it.'] : [];
  const hazards: Partial<Record<Hazard, boolean>> = {
    ...(data.hazard && { [data.hazard]: true }),
    'touches-deleted': isTouched,
    replaces: action === 'replace',
    'may-replace': action === 'may-replace',
    'overwrites-drift': drift.some(({ fate }) => fate === 'overwritten'),
    'may-overwrite-drift': drift.some(({ fate }) => fate === 'at-risk'),
  };
  return {
    ...subject,
    hazards: (Object.keys(hazards) as Hazard[]).filter((hazard) => hazards[hazard]),
    changes: edits.map((edit) => changeOf(edit, logicalId, stage, remaining)),
    drift,
    notes: [...notes, ...deleted.notes, ...data.notes, ...refusal],
  };
}

function changeOf(edit: PlannedEdit, logicalId: string, stage: Stage, remaining: Difference[] = []): Change {
  const { isAttribute, isCertain, causedBy, replaces, deployed } = edit;
  const path = edit.path.join('.') || 'Properties';
  const change = { path: shownPath(path), isAttribute, isCertain, causedBy, replaces };
  // Metadata holds scripts and files. And a value that is a secret in one template is likely one in the other.
  const isSecret = (unresolvedCause([deployed, edit.next]) ?? 'unresolved') !== 'unresolved';
  if (isSecret || (isAttribute && edit.path[0] === 'Metadata')) return change;
  const next = causedBy.length > 0 ? UNRESOLVED : edit.next;
  const found = { path, context: edit.context, property: propertyOf(edit), declared: deployed, live: next };
  const [shown, ...others] = [stage.deployed, stage.before, stage.after].map((side) =>
    shownValues(found, side, logicalId),
  );
  if (others.some(({ declared, live }) => declared === undefined && live === undefined)) return change;
  if (shown?.declared === undefined && shown?.live === undefined) return change;
  const live = isResolved(deployed) ? remaining.find((one) => one.path === path)?.live : undefined;
  return { ...change, deployed: shown.declared, next: shown.live, live: live === shown.declared ? undefined : live };
}

function fateOf({ path }: Difference, { action, edits }: Planned, remaining: Difference[] | undefined): Drift['fate'] {
  if (action === 'replace' || action === 'remove') return action === 'replace' ? 'overwritten' : 'kept';
  if (action === 'unknown') return 'at-risk';
  const ofProperties = edits.filter(({ isAttribute }) => !isAttribute);
  if (ofProperties.length === 0) return 'kept';
  const onPath = ofProperties.filter((edit) => overlap(propertyOf(edit).join('.'), path));
  if (onPath.length === 0) return 'at-risk';
  const isKnown = ({ next, causedBy }: PlannedEdit) => next !== undefined && isResolved(next) && causedBy.length === 0;
  if (remaining && onPath.every(isKnown) && !remaining.some((one) => overlap(one.path, path))) return 'adopted';
  const isSure = (edit: PlannedEdit) => edit.isCertain && (isKnown(edit) || edit.causedBy.length > 0);
  return remaining && onPath.some(isSure) ? 'overwritten' : 'at-risk';
}

function onDeletions(
  { logicalId, action, resourceType }: Planned,
  { after }: Stage,
  { deletions, stackPath }: LiveView,
) {
  const deletionOf = (id: string) => deletions.find((one) => one.stackPath === stackPath && one.logicalId === id);
  const isHere = (id: string) => deletionOf(id) !== undefined;
  const isGone = isHere(logicalId);
  const isSent = action !== 'none' && action !== 'remove';
  const notes: string[] = [];
  const readers = after.graph.dependantsOf(logicalId).filter(({ kind }) => kind === 'GetAtt');
  const isRead = isGone && action === 'none' && readers.length > 0;
  if (isGone && action === 'remove') notes.push('It is deleted, and this deploy takes it out of the stack.');
  else if (isGone && isSent) notes.push('It is deleted, and the deploy can fail on it.');
  else if (isRead) notes.push('It is deleted, and any deploy can fail on reading its attributes.');
  else if (isGone) notes.push('It is deleted, and this deploy does not bring it back.');

  const used = after.graph.referencesOf(logicalId).filter(({ kind }) => isSent && kind !== 'DependsOn');
  const dead = [...new Set(used.map((reference) => reference.logicalId))].filter(isHere);
  if (dead.length > 0) notes.push(`It uses ${dead.join(', ')}, which is deleted.`);
  const nestedPath = stackPath + PATH_SEPARATOR + logicalId + PATH_SEPARATOR;
  const inside = deletions.filter((one) => (one.stackPath + PATH_SEPARATOR).startsWith(nestedPath));
  const isNestedHit = resourceType === NESTED_STACK_TYPE && inside.length > 0;
  if (isNestedHit) notes.push(`It has lost ${inside.map((one) => one.logicalId).join(', ')}.`);
  return {
    deletion: deletionOf(logicalId),
    notes,
    isTouched: isRead || dead.length > 0 || ((isGone || isNestedHit) && action !== 'none'),
  };
}

function onNestedData(losses: NestedLoss[]): { hazard?: Hazard; notes: string[] } {
  if (losses.length === 0) return { notes: [] };
  const hazard = losses.some(({ isCertain }) => isCertain) ? 'destroys-data' : 'may-destroy-data';
  return { hazard, notes: [`The data of ${someOf(losses.map(({ logicalId }) => logicalId))} may be deleted.`] };
}

/** What becomes of the data in a resource that the deploy lets go of. */
function onData(planned: Planned, stage: Stage, deletion: Finding | undefined): { hazard?: Hazard; notes: string[] } {
  const { physicalId, heldType = '', action } = planned;
  const disposal = disposalOf(planned, stage);
  const isRecoverable = deletion !== undefined && removalRisks(deletion) === 'what-is-recoverable';
  if (!disposal || (deletion && !isRecoverable)) return { notes: [] };
  const { policy, isCertain } = disposal;
  if (policy === 'Retain') return { notes: isCertain ? [`${physicalId} is retained outside the stack.`] : [] };

  const stores = storesData(heldType);
  // Every edit of a custom resource may replace it, and `may-replace` has said so.
  if (stores === 'no' || (stores === 'maybe' && action === 'may-replace')) return { notes: [] };
  const fate = `${physicalId} ${isCertain ? 'is' : 'may be'} deleted`;
  if (policy === 'Snapshot') return { hazard: 'leaves-only-snapshot', notes: [`${fate}, after a last snapshot.`] };
  if (stores === 'maybe') return { hazard: 'may-destroy-data', notes: [`${fate}, with any data that it holds.`] };
  const note = isRecoverable ? `${fate} for good. Until then it can be restored.` : `${fate}, with its data.`;
  return { hazard: isCertain ? 'destroys-data' : 'may-destroy-data', notes: [note] };
}
