import { counted, someOf } from '../../core/model/phrases.ts';
import type { PreflightNote, PreflightReport } from '../../core/preview/preflight/report.ts';
import { type Line, type Tone, toned } from '../terminal.ts';
import { gapLines } from './findings.ts';
import { paragraphs } from './phrases.ts';
import type { View } from './view.ts';

export function preflightLines(report: PreflightReport, view: View): Line[] {
  const scope = `${counted(report.stacks.length, 'stack')} checked in ${report.account}/${report.region}.`;
  const headings: Record<PreflightReport['result'], Line> = {
    'deploy-blocked': toned('red', `Deploy blocked: ${scope}`),
    'deploy-unchecked': toned(
      'red',
      `Deploy not checked: ${counted(report.unread.length, 'stack')} could not be read, ${scope}`,
    ),
    'deploy-allowed': toned('green', `Deploy allowed: ${scope}`),
  };
  return paragraphs(
    [
      headings[report.result],
      ...report.unread.map(({ stackPath, explanation, cure = '' }) =>
        `  Not read: ${stackPath} (${explanation}) ${cure}`.trimEnd(),
      ),
      ...(report.newStacks.length > 0 ? [`  Not deployed yet: ${someOf(report.newStacks)}`] : []),
      ...report.operations.map(({ id, stackName, phase }) => `  Operation ${id} is open on ${stackName} (${phase}).`),
    ],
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
    ...notes.flatMap(({ stackPath, logicalId, physicalId, reason, explanation, cure }) => [
      toned(
        'bold',
        `  ${stackPath}${logicalId ? ` > ${logicalId}` : ''}${physicalId ? ` [${physicalId}]` : ''} (${reason})`,
      ),
      `    ${explanation}`,
      ...cure.map((step) => `      ${step}`),
    ]),
  ];
}
