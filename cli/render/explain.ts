import { stateOf } from '../../core/model/finding-words.ts';
import { counted } from '../../core/model/phrases.ts';
import type { ExplainedFailure, Explanation } from '../../core/scan/stuck/explain.ts';
import { type Line, type Tone, toned } from '../terminal.ts';
import { fields, paragraphs } from './phrases.ts';

const HEADLINES: Record<Explanation['result'], [Tone, string]> = {
  'stack-stuck': ['red', 'is stuck'],
  'deploy-failed': ['yellow', 'failed in its last operation'],
  'deploy-in-progress': ['yellow', 'is being changed'],
  'no-failure': ['green', 'shows no failure in its last operation'],
};

// More would not fit on one screen.
const MOST_SHOWN = 5;

function failureLines(failure: ExplainedFailure): Line[] {
  const { stackPath, logicalId, resourceType, status, at, reason, summary, details } = failure;
  return [
    toned('bold', `  ${stackPath} > ${logicalId} (${resourceType}): ${status} at ${at}`),
    ...fields({ 'AWS says': reason, cause: `${logicalId} ${summary}.` }),
    ...details.map((detail) => `    ${detail}`),
  ];
}

/** What a failure says, apart from its time and the ids of its requests. */
const gistOf = ({ stackPath, logicalId, reason = '' }: ExplainedFailure): string =>
  [stackPath, logicalId, reason.replace(/[0-9a-f-]{36}/g, '')].join(' ');

function blockerLines(blocker: ExplainedFailure, first: ExplainedFailure | undefined): Line[] {
  const isRepeat = first !== undefined && gistOf(blocker) === gistOf(first);
  return isRepeat
    ? [`  ${blocker.stackPath} > ${blocker.logicalId} failed again in the same way.`]
    : failureLines(blocker);
}

export function explanationLines(explanation: Explanation, verbose: boolean): Line[] {
  const { result, stackPath, status, firstFailure, blockers, alsoHeld, findings, cure } = explanation;
  const section = (heading: string, entries: Line[][], most = verbose ? entries.length : MOST_SHOWN): Line[] => {
    const rest = entries.length > most ? [`  ${counted(entries.length - most, 'more', 'more')}: add --verbose.`] : [];
    return entries.length > 0 ? [toned('cyan', heading), ...entries.slice(0, most).flat(), ...rest] : [];
  };
  const probed = findings
    .filter(({ causes }) => causes === undefined)
    .map((one) => [
      `  ${one.stackPath} > ${one.logicalId}: ${stateOf(one)}${one.missing ? `, ${one.missing.id}` : ''}. ${one.evidence}`,
    ]);
  const [tone, headline] = HEADLINES[result];
  return paragraphs(
    [toned(tone, `${stackPath} ${headline} (${status}).`)],
    section('First failure', firstFailure ? [failureLines(firstFailure)] : []),
    section(
      status.endsWith('_IN_PROGRESS') ? 'Waiting for' : 'In the way',
      blockers.map((one) => blockerLines(one, firstFailure)),
    ),
    section(
      'Not tried yet, and may be in the way next',
      alsoHeld.map((line) => [`  ${line}`]),
    ),
    section('What the services say', probed),
    section(
      'Way out',
      cure.map((step) => [`  ${step}`]),
      cure.length,
    ),
  );
}
