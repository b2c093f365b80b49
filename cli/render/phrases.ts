import type { Difference } from '../../core/model/finding.ts';
import { differenceWords } from '../../core/model/phrases.ts';
import type { Deferral } from '../../core/model/ticket.ts';
import { type Line, toned } from '../terminal.ts';

/** Indented `label: value` rows, leaving out those without a value. */
export function fields(rows: Record<string, string | undefined>, indent = '    '): Line[] {
  return Object.entries(rows).flatMap(([label, value]) => (value ? [`${indent}${label}: ${value}`] : []));
}

/** Blocks with one empty line between them. */
export function paragraphs(...blocks: Line[][]): Line[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index ? ['', ...block] : block));
}

export function differenceLines(differences: readonly Difference[] = []): Line[] {
  return differences.map((difference) => `    ~ ${differenceWords(difference)}`);
}

export function deferralLines({ stackName, logicalId, reason, explanation, cure }: Deferral): Line[] {
  const subject = logicalId ? `${stackName} > ${logicalId}` : stackName;
  return [
    toned('yellow', `Deferred: ${subject} (${reason})`),
    `  ${explanation}`,
    ...cure.map((step) => `    ${step}`),
  ];
}
