import type { Finding } from '../../model/finding.ts';
import type { IgnoreRule } from '../../model/ignore-rules.ts';
import { endOf, rulesFor } from '../../properties/ignore/rules.ts';
import type { DeployEffect } from './foresee.ts';
import type { Note } from './notes.ts';

/** These say only that the deploy may fail. No other block is ever snoozed. */
const SNOOZABLE: Note['reason'][] = ['resource-deleted', 'dependency-missing'];

/** Turns a block into a warning where a rule snoozes every deletion behind it. */
export function withSnooze(
  note: Note,
  { findings, effect }: { findings: Finding[]; effect?: DeployEffect },
  rules: readonly IgnoreRule[],
  now: string,
): Note {
  if (note.weight !== 'blockers' || !SNOOZABLE.includes(note.reason)) return note;
  const isOfDependency = note.reason === 'dependency-missing';
  const behind = findings.filter(
    ({ logicalId, missing }) => logicalId === note.logicalId && !!missing === isOfDependency,
  );
  // With no template to show that it stays, the deploy could end the chance to restore it.
  if (behind.some(({ reversal }) => reversal) && effect?.prospects.get(note.logicalId ?? '')?.fate !== 'kept')
    return note;
  const snoozes = behind.map((finding) => rulesFor(finding, rules, now).find((one) => one.snoozeDeletions));
  const [snooze] = snoozes;
  if (!snooze || snoozes.includes(undefined)) return note;
  const snoozedUntil = endOf(snooze);
  const explanation = `${note.explanation} It is snoozed until ${snoozedUntil}: ${snooze.reason}`;
  return { ...note, weight: 'warnings', snoozedUntil, explanation };
}
