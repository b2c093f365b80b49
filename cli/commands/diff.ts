import { UnwedgeError } from '../../core/model/errors.ts';
import { openBackend } from '../backends/open.ts';
import { parametersOf } from '../deploy-inputs.ts';
import type { Invocation } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';
import { diffLines } from '../render/diff.ts';
import { readTemplateFile } from '../selection.ts';

interface DiffOptions {
  stack: string;
  template: string;
  parameter?: string[];
  native?: boolean;
  templateBucket?: string;
}

export async function diff({ options, terminal }: Invocation<DiffOptions>): Promise<Outcome> {
  const { stack, native = false } = options;
  if (stack === '') throw new UnwedgeError('BadInput', 'A stack name is empty.');
  const templateText = await readTemplateFile(options.template);
  const request = { stack, templateText, parameters: parametersOf(options.parameter), native };
  terminal.progress('Comparing');
  const report = await (await openBackend(options)).diff(request);
  const hasFailed = report.native?.problem !== undefined || report.native?.leftBehind !== undefined;
  const exitCode = hasFailed ? EXIT.error : EXIT.done;
  return {
    json: report,
    lines: () => diffLines(report),
    exitCode: report.result === 'records-damaged' ? EXIT.driftOrBlocked : exitCode,
  };
}
