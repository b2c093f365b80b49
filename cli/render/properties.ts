import type { Ignored } from '../../core/model/ignore-rules.ts';
import type { NativeDetection, StackSetDetection } from '../../core/properties/native/report.ts';
import { type Line, toned } from '../terminal.ts';

const SET_TONES = { drifted: 'red', incomplete: 'yellow', 'in-sync': 'green' } as const;

const known = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(', ');

export function ignoredLines(ignored: readonly Ignored[]): Line[] {
  const lines = ignored.map(({ stackPath, logicalId, path, reason, expiresAt, approver }) => {
    const how = approver ? `accepted by ${approver}` : 'ignored';
    return `  ${stackPath} > ${logicalId} ${path}: ${how} until ${expiresAt} (${reason})`;
  });
  return lines.length > 0 ? [toned('dim', `IGNORED (${lines.length})`), ...lines] : [];
}

export function nativeLines(detections: readonly NativeDetection[]): Line[] {
  const lines = detections.map(
    ({ stackPath, detectionStatus, stackStatus, detectionId, problem }) =>
      `  ${stackPath}: ${known(detectionStatus, stackStatus, detectionId && `id ${detectionId}`, problem)}`,
  );
  return lines.length > 0
    ? [toned('dim', "CLOUDFORMATION'S OWN DETECTION, before false alarms are dropped"), ...lines]
    : [];
}

export function stackSetLines(sets: readonly StackSetDetection[]): Line[] {
  return sets.flatMap(({ name, result, operationStatus, detectionStatus, operationId, problem, instances }) => [
    toned(SET_TONES[result], `STACKSET ${name}: ${result}`),
    `  ${known(operationStatus, detectionStatus, operationId && `id ${operationId}`, problem)}`,
    ...instances
      .filter(({ status }) => status !== 'IN_SYNC')
      .map(({ account, region, status }) => `  ${account}/${region}: ${status}`),
  ]);
}
