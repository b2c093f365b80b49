import { counted } from '../../core/model/phrases.ts';
import type { Action, Change, DiffReport, Drift, NativePreview, Row } from '../../core/preview/diff/report.ts';
import { type Line, toned } from '../terminal.ts';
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

export function diffLines(report: DiffReport): Line[] {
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
      cannotTell.map(({ logicalId, explanation }) => `  ${logicalId ? `${logicalId}: ` : ''}${explanation}`),
    ),
    native ? nativeLines(native) : [],
    section(
      toned('red', 'DAMAGED RECORDS, read as empty'),
      damagedRecords.map(({ partition, id, problem }) => `  ${partition}/${id} (${problem})`),
    ),
  );
}

function summary({ rows, outputs, cannotTell, stackPath, account, region }: DiffReport): Line {
  const changing = rows.filter(({ action }) => action !== 'none').length;
  const hazardous = rows.filter(({ hazards }) => hazards.length > 0).length;
  const none = cannotTell.length > 0 ? 'no change that can be told' : 'no changes';
  const changes = changing + outputs.length > 0 ? `${counted(changing, 'resource')} to change` : none;
  const heading = `${stackPath} in ${account}/${region}: ${changes}`;
  return hazardous > 0 ? toned('red', `${heading}, ${hazardous} with a hazard.`) : toned('green', `${heading}.`);
}

function rowLines({ logicalId, resourceType, physicalId, action, hazards, changes, drift, notes }: Row): Line[] {
  const heading = `${ACTIONS[action]} ${logicalId} (${resourceType})${physicalId ? ` [${physicalId}]` : ''}`;
  return [
    toned('bold', heading),
    ...(hazards.length > 0 ? [toned('red', `    hazards: ${hazards.join(', ')}`)] : []),
    ...changes.map(changeLine),
    ...drift.map(driftLine),
    ...notes.map((note) => `    ${note}`),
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
