import { UnwedgeError } from '../../core/model/errors.ts';
import { parametersOf, templatesOf } from '../deploy-inputs.ts';
import type { Invocation } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';
import { preflightLines } from '../render/preflight.ts';
import { viewOf } from '../render/view.ts';
import { readTemplateFile, select } from '../selection.ts';

const EXIT_CODES = {
  'deploy-allowed': EXIT.done,
  'deploy-unchecked': EXIT.incomplete,
  'deploy-blocked': EXIT.driftOrBlocked,
};

export async function preflight(
  invocation: Invocation<{ stack?: string[]; template?: string; parameter?: string[] }>,
): Promise<Outcome> {
  const { template } = invocation.options;
  const parameters = parametersOf(invocation.options.parameter);
  const templateText = template === undefined ? undefined : await readTemplateFile(template);
  const { backend, request, assembly } = await select(invocation);
  if (template !== undefined && assembly.length > 0) {
    throw new UnwedgeError('BadInput', 'A cloud assembly holds its own templates.', { cure: 'Leave out --template.' });
  }
  const { onProgress } = request;
  const report = await backend.preflight(
    assembly.length > 0
      ? { onProgress, parameters, templates: await templatesOf(assembly) }
      : { ...request, parameters, templateText },
  );
  return {
    json: report,
    lines: () => preflightLines(report, viewOf(invocation.options)),
    exitCode: EXIT_CODES[report.result],
  };
}
