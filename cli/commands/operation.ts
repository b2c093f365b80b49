import { openBackend } from '../backends/open.ts';
import type { Invocation } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';
import { phaseReporter } from '../phase-reporter.ts';
import { operationLines, resumeLines } from '../render/repair.ts';
import { viewOf } from '../render/view.ts';

export async function resume({ args: [id = ''], options, terminal }: Invocation): Promise<Outcome> {
  const report = await (await openBackend(options)).resume(id, phaseReporter(terminal, viewOf(options)));
  return {
    json: report,
    lines: () => resumeLines(report, viewOf(options)),
    exitCode: report.failed ? EXIT.error : EXIT.done,
  };
}

export async function abandon({ args: [id = ''], options }: Invocation): Promise<Outcome> {
  const operation = await (await openBackend(options)).abandon(id);
  return { json: { operation }, lines: () => operationLines(operation, viewOf(options)) };
}
