import { counted } from '../../core/model/phrases.ts';
import type {
  Action,
  Caveat,
  Change,
  DiffReport,
  Drift,
  NativePreview,
  Row,
  StackDiff,
} from '../../core/preview/diff/report.ts';
import type { DamagedRecord } from '../../core/scan/report.ts';
import { type Line, toned } from '../terminal.ts';
import * as md from './markdown.ts';
import { paragraphs } from './phrases.ts';

const ACTIONS: Record<Action, string> = {
  add: '+ add',
  update: '~ update',
  'may-update': '~ may update',
  replace: '! replace',
  'may-replace': '! may replace',
  remove: '- remove',
  unknown: '? cannot tell',
  none: '= unchanged',
};

const FATES: Record<Drift['fate'], string> = {
  overwritten: 'the deploy overwrites it',
  'at-risk': 'the deploy may overwrite it',
  adopted: 'the new template adopts it',
  kept: 'the deploy leaves it',
};

const isSilent = ({ result, rows, cannotTell }: StackDiff) =>
  result === 'no-changes' && rows.length + cannotTell.length === 0;

/** Each stack before its nested ones, of which those with nothing to tell are left out. */
const stacksOf = (reports: DiffReport[]): StackDiff[] =>
  reports.flatMap((report) => [report, ...(report.nested ?? []).filter((one) => !isSilent(one))]);

const newStackText = (name: string) => `${name} is not deployed yet, and the deploy creates it.`;

export function diffLines(reports: DiffReport[], newStacks: string[] = []): Line[] {
  return paragraphs(...stacksOf(reports).map(stackLines), newStacks.map(newStackText));
}

export function diffMarkdown(reports: DiffReport[], newStacks: string[] = []): string[] {
  return md.blocks(...stacksOf(reports).map(stackMarkdown), md.bullets(newStacks.map(newStackText).map(md.text)));
}

const textOf = (line: Line): string => (typeof line === 'string' ? line : line.text);

function stackMarkdown(report: StackDiff): string[] {
  const { rows, outputs, cannotTell, damagedRecords, native } = report;
  const list = (texts: string[]) => md.bullets(texts.map(md.text));
  const cells = rows.map((row) => [
    ACTIONS[row.action].slice(2),
    [row.logicalId, row.resourceType].map(md.code),
    row.hazards.map((hazard) => `**${hazard}**`),
    detailsOf(row).map(textOf).map(md.text),
  ]);
  return md.blocks(
    [`## ${md.text(textOf(summary(report)))}`],
    md.table(['Action', 'Resource', 'Hazards', 'Details'], cells),
    md.section('Outputs', list(outputs.map(({ key, action }) => `${key}: ${ACTIONS[action].slice(2)}`))),
    md.section('Cannot be told', list(cannotTell.map(caveatText))),
    native ? md.codeBlock(nativeLines(native).map(textOf)) : [],
    md.section('Damaged records, read as empty', list(damagedRecords.map(damageText))),
  );
}

const caveatText = ({ logicalId, explanation }: Caveat) => `${logicalId ? `${logicalId}: ` : ''}${explanation}`;
const damageText = ({ partition, id, problem }: DamagedRecord) => `${partition}/${id} (${problem})`;

function stackLines(report: StackDiff): Line[] {
  const { rows, outputs, cannotTell, damagedRecords, native } = report;
  const section = (heading: Line, lines: Line[]) => (lines.length > 0 ? [heading, ...lines] : []);
  return paragraphs(
    [summary(report)],
    ...rows.map(rowLines),
    section(
      toned('bold', 'OUTPUTS'),
      outputs.map(({ key, action }) => `  ${ACTIONS[action]} ${key}`),
    ),
    section(
      toned('yellow', 'CANNOT BE TOLD'),
      cannotTell.map((caveat) => `  ${caveatText(caveat)}`),
    ),
    native ? nativeLines(native) : [],
    section(
      toned('red', 'DAMAGED RECORDS, read as empty'),
      damagedRecords.map((record) => `  ${damageText(record)}`),
    ),
  );
}

function summary({ rows, outputs, cannotTell, stackPath, account, region }: StackDiff): Line {
  const changing = rows.filter(({ action }) => action !== 'none').length;
  const hazardous = rows.filter(({ hazards }) => hazards.length > 0).length;
  const none = cannotTell.length > 0 ? 'no change that can be told' : 'no changes';
  const changes = changing + outputs.length > 0 ? `${counted(changing, 'resource')} to change` : none;
  const heading = `${stackPath} in ${account}/${region}: ${changes}`;
  return hazardous > 0 ? toned('red', `${heading}, ${hazardous} with a hazard.`) : toned('green', `${heading}.`);
}

const detailsOf = ({ changes, drift, notes }: Row): Line[] => [
  ...changes.map(changeLine),
  ...drift.map(driftLine),
  ...notes.map((note) => `    ${note}`),
];

function rowLines(row: Row): Line[] {
  const { logicalId, resourceType, physicalId, action, hazards } = row;
  const heading = `${ACTIONS[action]} ${logicalId} (${resourceType})${physicalId ? ` [${physicalId}]` : ''}`;
  return [
    toned('bold', heading),
    ...(hazards.length > 0 ? [toned('red', `    hazards: ${hazards.join(', ')}`)] : []),
    ...detailsOf(row),
  ];
}

function changeLine({ path, deployed, next, live, isCertain, causedBy, replaces }: Change): Line {
  const isShown = deployed !== undefined || next !== undefined;
  const values = isShown ? `${deployed ?? 'nothing'} -> ${next ?? 'nothing'}` : 'values not shown';
  const remarks = [
    live !== undefined && `live ${live}`,
    causedBy.length > 0 && `follows ${causedBy.join(', ')}`,
    !isCertain && 'may turn out the same',
    replaces && { always: 'takes a new resource', maybe: 'may take a new resource' }[replaces],
  ].filter(Boolean);
  return `    ${path}: ${values}${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}`;
}

function driftLine({ path, declared, live, fate }: Drift): Line {
  const isShown = declared !== undefined || live !== undefined;
  const values = isShown ? `declared ${declared ?? 'nothing'}, live ${live ?? 'nothing'}` : 'values not shown';
  return `    drift at ${path}: ${values}; ${FATES[fate]}`;
}

function nativeLines({ changeSetName, problem, rows, omitted, leftBehind }: NativePreview): Line[] {
  return [
    toned('bold', `CLOUDFORMATION'S DRIFT-AWARE CHANGE SET (${changeSetName}, not executed)`),
    ...(problem ? [toned('red', `  ${problem}`)] : []),
    ...(!problem && rows.length === 0 ? ['  No changes.'] : []),
    ...rows.flatMap(({ action, logicalId, replacement, properties, verdict, explanation }) => {
      const facts = [...properties, ...(replacement && replacement !== 'False' ? [`replacement: ${replacement}`] : [])];
      const line = `  ${action} ${logicalId}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}: ${verdict}`;
      return [verdict === 'unexplained' ? toned('red', line) : line, ...(explanation ? [`    ${explanation}`] : [])];
    }),
    ...(omitted.length > 0 ? [toned('yellow', `  It leaves out ${omitted.join(', ')}.`)] : []),
    ...(leftBehind ? [toned('red', '  It could not be deleted. Do not execute it:'), `    ${leftBehind}`] : []),
  ];
}
