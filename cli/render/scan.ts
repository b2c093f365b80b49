import type { Failure } from '../../core/model/failure.ts';
import { groupBy } from '../../core/model/group-by.ts';
import type { Ignored } from '../../core/model/ignore-rules.ts';
import { counted } from '../../core/model/phrases.ts';
import { isDrift } from '../../core/model/verdict.ts';
import type { NativeDetection, StackSetDetection } from '../../core/properties/native/report.ts';
import { damagedRecordError } from '../../core/records/collection.ts';
import type { ScanReport, StackBlock } from '../../core/scan/report.ts';
import { type Line, toned } from '../terminal.ts';
import { failureLines, findingLines, gapLines, withoutDeferredCures } from './findings.ts';
import { deferralLines, paragraphs } from './phrases.ts';
import { offTickets, ticketLines } from './ticket.ts';
import { commandFor, type View } from './view.ts';

// A whole account would bury its findings under a line for every clean stack.
const MOST_CLEAN_BLOCKS = 20;

export function scanLines(report: ScanReport, view: View): Line[] {
  const stuck = new Set(report.findings.filter(({ verdict }) => verdict === 'stuck').map(({ stackPath }) => stackPath));
  const isTold = ({ stackPath }: Failure) => stuck.has(stackPath) || stuck.has(stackPath.split('~')[0] ?? '');
  return paragraphs(
    [summary(report), ...blockLines(report, view.verbose)],
    findingLines(withoutDeferredCures(offTickets(report.findings, report.tickets), report.deferrals)),
    ignoredLines(report.ignored ?? []),
    nativeLines(report.nativeDetections ?? []),
    stackSetLines(report.stackSets ?? []),
    failureLines(report.failures.filter((failure) => !isTold(failure))),
    gapLines(report.notChecked, view.verbose),
    report.damagedRecords.map((record) => {
      const { message, cure } = damagedRecordError(record);
      return toned('yellow', `${message} ${cure}`);
    }),
    report.closedOperations.map((id) =>
      toned('green', `Operation ${id} is complete: its resources have left the stack.`),
    ),
    (report.supersededOperations ?? []).map((id) =>
      toned('yellow', `Operation ${id} did not finish: a deploy changed the stack under it, and its consent is void.`),
    ),
    report.strandedOperations.map((id) => {
      const resume = commandFor(report, view, 'resume', id);
      return toned('yellow', `Operation ${id} was interrupted. To go on: ${resume}`);
    }),
    ...report.deferrals.map(deferralLines),
    ...report.tickets.map((ticket) => ticketLines(ticket, view, report.findings)),
  );
}

function summary({ result, stacks, findings, account, region }: ScanReport): Line {
  const checked = stacks.reduce((sum, block) => sum + block.checked, 0);
  const scope = `${counted(checked, 'resource')} checked in ${counted(stacks.length, 'stack')} of ${account}/${region}.`;
  if (result === 'drift-findings') return toned('red', `Drift found: ${scope}`);
  if (result === 'scan-incomplete') return toned('yellow', `No drift found, but the scan is incomplete: ${scope}`);
  if (findings.some(({ verdict }) => verdict === 'modified')) {
    return toned('yellow', `Nothing is deleted or stuck, but an earlier change is still open: ${scope}`);
  }
  return toned('green', `No drift found: ${scope}`);
}

function blockLines({ stacks, findings, notChecked }: ScanReport, verbose: boolean): Line[] {
  const drifted = groupBy(
    findings.filter(({ verdict }) => isDrift(verdict)),
    ({ stackId }) => stackId,
  );
  const doubted = groupBy(
    findings.filter(({ verdict }) => verdict === 'unconfirmed'),
    ({ stackId }) => stackId,
  );
  const gapped = groupBy(
    notChecked.filter(({ permanent }) => !permanent),
    ({ stackId }) => stackId,
  );
  const stateOf = ({ stackId }: StackBlock): string => {
    const drift = drifted.get(stackId);
    if (drift) return counted(drift.length, 'finding');
    return doubted.has(stackId) || gapped.has(stackId) ? 'incomplete' : 'no drift';
  };
  const showsAll = verbose || stacks.length <= MOST_CLEAN_BLOCKS;
  return stacks
    .filter((block) => showsAll || stateOf(block) !== 'no drift')
    .map((block) => {
      const nested = block.nestedStacks
        ? `; ${counted(block.nestedStacks, 'nested stack')}, each with its own line`
        : '';
      return `  ${block.stackPath}: ${stateOf(block)} (${block.checked} of ${block.resources} checked${nested})`;
    });
}

const SET_TONES = { drifted: 'red', incomplete: 'yellow', 'in-sync': 'green' } as const;

const known = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(', ');

function ignoredLines(ignored: readonly Ignored[]): Line[] {
  const lines = ignored.map(({ stackPath, logicalId, path, reason, expiresAt, approver }) => {
    const how = approver ? `accepted by ${approver}` : 'ignored';
    return `  ${stackPath} > ${logicalId} ${path}: ${how} until ${expiresAt} (${reason})`;
  });
  return lines.length > 0 ? [toned('dim', `IGNORED (${lines.length})`), ...lines] : [];
}

function nativeLines(detections: readonly NativeDetection[]): Line[] {
  const lines = detections.map(
    ({ stackPath, detectionStatus, stackStatus, detectionId, problem }) =>
      `  ${stackPath}: ${known(detectionStatus, stackStatus, detectionId && `id ${detectionId}`, problem)}`,
  );
  return lines.length > 0
    ? [toned('dim', "CLOUDFORMATION'S OWN DETECTION, before false alarms are dropped"), ...lines]
    : [];
}

function stackSetLines(sets: readonly StackSetDetection[]): Line[] {
  return sets.flatMap(({ name, result, operationStatus, detectionStatus, operationId, problem, instances }) => [
    toned(SET_TONES[result], `STACKSET ${name}: ${result}`),
    `  ${known(operationStatus, detectionStatus, operationId && `id ${operationId}`, problem)}`,
    ...instances
      .filter(({ status }) => status !== 'IN_SYNC')
      .map(({ account, region, status }) => `  ${account}/${region}: ${status}`),
  ]);
}
