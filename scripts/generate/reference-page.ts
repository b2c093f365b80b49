import { PLACE_GAP_CAUSES } from '../../core/hub/scans/coverage.ts';
import { DOUBTS } from '../../core/model/finding.ts';
import { GAP_CAUSES } from '../../core/model/gap.ts';
import { isClosed, isWorking, PHASE_NAMES, PHASES, type Phase } from '../../core/model/phases.ts';
import { FOR_DOUBT } from '../../core/scan/cures.ts';
import { FAILURE_KINDS } from '../../core/scan/reasons.ts';
import { CAUSES } from '../../core/scan/stuck/causes.ts';
import '../../sandbox/start.ts';
import { allSwitches } from '../../sandbox/switches.ts';
import { code, table } from './markdown.ts';
import * as meanings from './meanings.ts';

type Entry = [name: string, cells: string | string[]];

function section(title: string, lead: string, headings: string[], entries: Entry[]): string {
  const rows = entries.map(([name, cells]) => [code(name), cells].flat());
  return `## ${title}\n\n${lead}\n\n${table(headings, rows)}\n`;
}

const sorted = (entries: Entry[]) => entries.toSorted(([a], [b]) => (a < b ? -1 : 1));
const byName = (meaningOf: Record<string, Entry[1]>) => sorted(Object.entries(meaningOf));

function stateOf(phase: Phase): string {
  if (isWorking(phase)) return 'working';
  return isClosed(phase) ? 'closed' : 'open';
}

const SECTIONS = [
  section(
    'Verdicts',
    'Each finding has one `verdict`.',
    ['Verdict', 'Meaning', 'Cure'],
    Object.entries(meanings.VERDICT_MEANINGS),
  ),
  section(
    'Doubts',
    'An `unconfirmed` finding has one `doubt`.',
    ['Doubt', 'Meaning', 'Cure'],
    sorted(DOUBTS.map((doubt) => [doubt, [meanings.DOUBT_MEANINGS[doubt], FOR_DOUBT[doubt]]])),
  ),
  section(
    'Missing dependencies',
    'A `dependency-missing` finding has one `missing.kind`.',
    ['Kind', 'Meaning', 'Cure'],
    byName(meanings.DEPENDENCY_MEANINGS),
  ),
  section(
    'Gaps',
    'Each entry under `notChecked` has one `cause`. A curable gap makes a scan incomplete, and a permanent one does not.',
    ['Cause', 'Kind', 'Meaning', 'Cure'],
    sorted(
      Object.entries(GAP_CAUSES).map(([cause, gap]) => [
        cause,
        [gap.permanent ? 'permanent' : 'curable', gap.meaning, gap.cure],
      ]),
    ),
  ),
  section(
    'Gaps in coverage',
    'The hub gives one of these to an account and region that it could not wholly scan.',
    ['Cause', 'Meaning', 'Cure'],
    sorted(Object.entries(PLACE_GAP_CAUSES).map(([cause, { meaning, cure }]) => [cause, [meaning, cure]])),
  ),
  section(
    'Stuck causes',
    'A `stuck` finding lists its `causes`. `unwedge explain` gives the way out of each.',
    ['Cause', 'Meaning'],
    sorted(CAUSES.map(({ name, meaning }) => [name, meaning])),
  ),
  section(
    'Failure codes',
    "An entry under `failures` has these in `event.codes`, beside the error code of CloudFormation's handler.",
    ['Code', 'Meaning and cure'],
    sorted(FAILURE_KINDS.map((kind) => [kind.code, kind.cure])),
  ),
  section(
    'Phases',
    'A repair passes over the phases that its plan does not need. Its stack stays locked until it is closed.',
    ['Phase', 'State', 'Meaning', 'Minutes of waiting before it stops'],
    PHASE_NAMES.map((phase) => [
      phase,
      [stateOf(phase), PHASES[phase].summary, String(PHASES[phase].patienceMinutes ?? '')],
    ]),
  ),
  section(
    'Repair reasons',
    'One of these is the `reason` when a verb is withheld, or a repair is deferred, refused or stopped.',
    ['Reason', 'Meaning', 'Cure'],
    byName(meanings.DEFERRAL_MEANINGS),
  ),
  section(
    'Names in a consent',
    'A consent that is refused gives each name a `verdict`.',
    ['Verdict', 'Meaning'],
    byName(meanings.NAME_MEANINGS),
  ),
  section(
    'Pre-flight reasons',
    'Each note of `unwedge preflight` has one `reason`, and prints its cure.',
    ['Reason', 'Effect', 'Meaning'],
    byName(meanings.PREFLIGHT_MEANINGS),
  ),
  section(
    'Hazards',
    'A row of `unwedge diff` lists its `hazards`.',
    ['Hazard', 'What the deploy does'],
    byName(meanings.HAZARD_MEANINGS),
  ),
  section(
    'Change set rows',
    'With `diff --native`, each row of the change set gets a `verdict`.',
    ['Verdict', 'Meaning'],
    byName(meanings.NATIVE_ROW_MEANINGS),
  ),
  section(
    'Sandbox switches',
    'Each is a behaviour of AWS that no source settles. The [rehearsal](safety.md#rehearse-on-aws) reports under these names.',
    ['Switch', 'Default', 'When on'],
    sorted(allSwitches().map((each) => [each.name, [each.default ? 'on' : 'off', each.about]])),
  ),
];

export const generateReferencePage = (): Record<string, string> => ({
  'docs/reference.md': `<!-- Written by \`npm run generate\` from scripts/generate/reference-page.ts. Do not edit. -->

# Reference

Look up any code that Unwedge prints or returns.

${SECTIONS.join('\n')}`,
});
