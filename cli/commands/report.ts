import { resolve } from 'node:path';
import { writeUserFile } from '../../adapters/files/user-file.ts';
import { byUrgency, type Finding } from '../../core/model/finding.ts';
import { isClosed } from '../../core/model/phases.ts';
import { counted } from '../../core/model/phrases.ts';
import { VERDICTS } from '../../core/model/verdict.ts';
import { openBackend } from '../backends/open.ts';
import type { Invocation } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { reportPage } from '../report/page.ts';
import { pageFinding, pageOperation, pagePlace } from '../report/page-data.ts';

const rankOf = ({ verdict }: Finding): number =>
  verdict === 'unconfirmed' ? VERDICTS.length : VERDICTS.indexOf(verdict);

export async function report({ options, terminal }: Invocation<{ html: string }>): Promise<Outcome> {
  const backend = await openBackend(options);
  terminal.progress('Reading what the scans have stored');
  const [findings, coverage, operations] = await Promise.all([
    backend.findings({}),
    backend.coverage(),
    backend.operations(),
  ]);
  const ordered = findings.items.toSorted((a, b) => byUrgency(a, b) || rankOf(a) - rankOf(b));
  const page = reportPage({
    generatedAt: new Date().toISOString(),
    findings: ordered.map(pageFinding),
    coverage: coverage.items.map((place) => pagePlace(place, options)),
    operations: operations.items.filter(({ phase }) => !isClosed(phase)).map((one) => pageOperation(one, options)),
    damaged: [...findings.damaged, ...coverage.damaged, ...operations.damaged],
  });
  await writeUserFile(options.html, page);
  const places = coverage.items.length;
  return {
    json: { file: resolve(options.html), findings: ordered.length, places },
    lines: () => [
      `Wrote ${options.html}: ${counted(ordered.length, 'finding')} and the coverage of ${counted(places, 'region')}.`,
      ...(places === 0 ? ['No scan of a whole region is stored yet. Scan one first for a full report.'] : []),
    ],
  };
}
