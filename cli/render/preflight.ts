import { GAP_CAUSES } from '../../core/model/gap.ts';
import { PHASES } from '../../core/model/phases.ts';
import { counted, someOf } from '../../core/model/phrases.ts';
import type { PreflightNote, PreflightReport } from '../../core/preview/preflight/report.ts';
import { type Line, type Tone, toned } from '../terminal.ts';
import { gapLines } from './findings.ts';
import { blocks, bullets, code, codeBlock, section, table, text } from './markdown.ts';
import { paragraphs } from './phrases.ts';
import type { View } from './view.ts';

/** How many resources may be deleted for all that the check could tell. They warn, and the deploy can still fail on them. */
const doubtsOf = ({ warnings }: PreflightReport): number =>
  warnings.filter(({ reason }) => reason === 'unconfirmed').length;

function toneOf(report: PreflightReport): Tone {
  if (report.result !== 'deploy-allowed') return 'red';
  return doubtsOf(report) > 0 ? 'yellow' : 'green';
}

function headingOf(report: PreflightReport): string {
  const { result, stacks, newStacks, unread, account, region } = report;
  const doubts = doubtsOf(report);
  const caveat = doubts > 0 ? `, but it can fail on ${counted(doubts, 'resource')} that may be gone` : '';
  const blockedEarly = unread.filter(({ isPartlyRead }) => isPartlyRead && result === 'deploy-blocked');
  const scope = `${counted(stacks.length + newStacks.length + blockedEarly.length, 'stack')} checked in ${account}/${region}.`;
  return {
    'deploy-blocked': `Deploy blocked: ${scope}`,
    'deploy-unchecked': `Deploy not checked: ${counted(unread.length, 'stack')} could not be read, ${scope}`,
    'deploy-allowed': `Deploy allowed${caveat}: ${scope}`,
  }[result];
}

function remarksOf({ unread, newStacks, operations }: PreflightReport): string[] {
  return [
    ...unread.map(({ stackPath, explanation, cure = '', isPartlyRead }) =>
      `${isPartlyRead ? 'Partly' : 'Not'} read: ${stackPath} (${explanation}) ${cure}`.trimEnd(),
    ),
    ...(newStacks.length > 0 ? [`Not deployed yet: ${someOf(newStacks)}`] : []),
    ...operations.map(
      ({ id, stackName, phase }) => `Operation ${id} is open on ${stackName}: ${PHASES[phase].summary}.`,
    ),
  ];
}

const subjectOf = ({ stackPath, logicalId, exportName }: PreflightNote): string =>
  [stackPath, logicalId ?? exportName].filter(Boolean).join(' > ');

export function preflightLines(report: PreflightReport, view: View): Line[] {
  return paragraphs(
    [toned(toneOf(report), headingOf(report)), ...remarksOf(report).map((remark) => `  ${remark}`)],
    noteLines('red', 'BLOCKING', report.blockers),
    noteLines('yellow', 'WARNINGS', report.warnings),
    noteLines('green', 'REMOVED BY THIS DEPLOY', report.converging),
    gapLines(
      report.notChecked.filter(({ permanent }) => view.verbose || !permanent),
      view.verbose,
    ),
  );
}

function noteLines(tone: Tone, heading: string, notes: readonly PreflightNote[]): Line[] {
  if (notes.length === 0) return [];
  return [
    toned(tone, `${heading} (${notes.length})`),
    ...notes.flatMap((note) => [
      toned('bold', `  ${subjectOf(note)}${note.physicalId ? ` [${note.physicalId}]` : ''} (${note.reason})`),
      `    ${note.explanation}`,
      ...note.cure.map((step) => `      ${step}`),
    ]),
  ];
}

export function preflightMarkdown(report: PreflightReport): string[] {
  const gaps = report.notChecked.filter(({ permanent }) => !permanent);
  const gapRows = gaps.map(({ stackPath, logicalId, cause, cure }) => [
    code(`${stackPath} > ${logicalId}`),
    text(GAP_CAUSES[cause].meaning),
    text(cure),
  ]);
  return blocks(
    [`## ${text(headingOf(report))}`],
    bullets(remarksOf(report).map(text)),
    section('Blocking', ...report.blockers.map(noteMarkdown)),
    section('Warnings', ...report.warnings.map(noteMarkdown)),
    section('Removed by this deploy', ...report.converging.map(noteMarkdown)),
    section('Not checked', table(['Resource', 'Cause', 'Cure'], gapRows)),
  );
}

function noteMarkdown(note: PreflightNote): string[] {
  const steps = note.cure.map((step) => (step.startsWith('$ ') ? codeBlock([step.slice(2)], 'sh') : [text(step)]));
  return blocks([`#### ${code(subjectOf(note))} (${note.reason})`], [text(note.explanation)], ...steps);
}
