import type { Finding } from '../../core/model/finding.ts';
import { stateOf } from '../../core/model/finding-words.ts';
import { placeKey } from '../../core/model/place.ts';
import type { Line } from '../terminal.ts';
import { blocks, code, codeBlock, section, table, text } from './markdown.ts';

/** The first line as a heading, a table of the findings, then all that the terminal shows, tickets and gaps included. */
export function scanMarkdown(lines: readonly Line[], findings: readonly Finding[]): string[] {
  const [headline = '', ...details] = lines.map((line) => (typeof line === 'string' ? line : line.text));
  const rows = findings.map((finding) => [
    stateOf(finding),
    code(`${finding.stackPath} > ${finding.logicalId}`),
    code(finding.resourceType),
    text(placeKey(finding)),
    finding.recoverableUntil ?? '',
  ]);
  return blocks(
    [`## ${text(headline)}`],
    table(['State', 'Resource', 'Type', 'Account and region', 'Recoverable until'], rows),
    section('Details', details.length > 0 ? codeBlock(details) : []),
  );
}
