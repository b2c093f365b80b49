import type { ChangeRow } from '../../model/ports/stack-writer.ts';
import type { Compared } from '../../properties/compare-stack.ts';
import type { NativePreview, NativeRow, Row } from './report.ts';
import type { Stage } from './sides.ts';

/** Unwedge's own preview, with a row for every resource. */
export interface OwnView {
  stage: Stage;
  rows: Row[];
  againstDeployed: Map<string, Compared>;
  isGone(logicalId: string): boolean;
}

type Judgement = Pick<NativeRow, 'verdict' | 'explanation'>;

const topOf = ({ path }: { path: string }): string => path.split('.')[0] ?? '';

/** Drift-aware change sets are known to list changes, and even replacements, on stacks that have not drifted. */
export function holdAgainst(native: readonly ChangeRow[], own: OwnView): Pick<NativePreview, 'rows' | 'omitted'> {
  const byId = new Map(own.rows.map((row) => [row.logicalId, row]));
  const listed = new Set(native.map(({ logicalId }) => logicalId));
  return {
    rows: native.map((row) => {
      const { logicalId, type: resourceType, action, replacement, policyAction, driftStatus } = row;
      const properties = [...new Set(row.details.flatMap(({ name }) => name ?? []))];
      const judgement = judge(row, byId.get(logicalId), own);
      return { logicalId, resourceType, action, replacement, policyAction, driftStatus, properties, ...judgement };
    }),
    omitted: own.rows
      .filter(
        ({ logicalId, action }) => ['add', 'update', 'replace', 'remove'].includes(action) && !listed.has(logicalId),
      )
      .map(({ logicalId }) => logicalId),
  };
}

function judge(native: ChangeRow, ours: Row | undefined, { stage, againstDeployed, isGone }: OwnView): Judgement {
  const { logicalId, action, replacement, details } = native;
  const unexplained = (explanation: string): Judgement => ({ verdict: 'unexplained', explanation });
  if (ours?.action === 'unknown' || (!ours && stage.transforms)) {
    return { verdict: 'unverified', explanation: 'The preview cannot tell what becomes of it.' };
  }
  if (!ours) return unexplained('Neither template declares it.');
  if (isGone(logicalId) && action !== 'Remove') {
    return { verdict: 'reverts-drift', explanation: 'It is deleted. Executing the set may create it again, empty.' };
  }
  if (action === 'Add' || action === 'Remove' || ours.action === 'add' || ours.action === 'remove') {
    return action.toLowerCase() === ours.action
      ? { verdict: 'agrees' }
      : unexplained(`The preview has: ${ours.action}.`);
  }
  if (replacement === 'True' && !ours.action.endsWith('replace')) {
    return unexplained('Nothing that takes a replacement differs between the templates.');
  }

  const edited = new Set(ours.changes.map(topOf));
  const drifted = new Set(ours.drift.map(topOf));
  // CloudFormation lists whatever reads a changed resource, in case the value that it reads turns out to differ.
  const named = details.filter(({ evaluation }) => evaluation !== 'Dynamic').flatMap(({ name }) => name ?? []);
  const beyond = named.filter((name) => !edited.has(name));
  const strange = [...new Set(beyond.filter((name) => !drifted.has(name)))];
  const isBare = details.length === 0 && ours.action === 'none';
  if (strange.length === 0 && !(isBare && drifted.size === 0)) {
    if (beyond.length === 0 && !isBare) return { verdict: 'agrees' };
    return { verdict: 'reverts-drift', explanation: 'It sets back drift that an ordinary deploy may leave.' };
  }
  const what = strange.join(', ') || 'it';
  const compared = againstDeployed.get(logicalId);
  const isUnread = ({ detail }: Compared['unread'][number]) => strange.some((name) => detail?.includes(name));
  if (!compared?.source || compared.unread.some(isUnread)) {
    return { verdict: 'unverified', explanation: `Unwedge could not compare ${what} with live state.` };
  }
  return unexplained(`Neither the templates nor a live read show a change to ${what}.`);
}
