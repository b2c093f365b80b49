import { UnwedgeError } from '../../core/model/errors.ts';
import { besideUnseenStacks } from '../../core/preview/preflight/missing-exports.ts';
import { parametersOf, refuseTemplateBesideAssembly, templatesOf, withoutThoseFor } from '../deploy-inputs.ts';
import type { Results } from '../joined-regions.ts';
import type { Invocation } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';
import { acrossRegions, sayIfPartOfFleet } from '../regions.ts';
import { preflightLines, preflightMarkdown } from '../render/preflight.ts';
import { viewOf } from '../render/view.ts';
import { assemblyStacksOf, readIgnoreRules, readTemplateFile, select } from '../selection.ts';

const EXIT_CODES = {
  'deploy-allowed': EXIT.done,
  'deploy-unchecked': EXIT.incomplete,
  'deploy-blocked': EXIT.driftOrBlocked,
};

const RESULTS: Results = {
  headlines: {
    'deploy-blocked': 'Deploy blocked',
    'deploy-unchecked': 'Deploy not checked',
    'deploy-allowed': 'Deploy allowed',
  } satisfies Record<keyof typeof EXIT_CODES, string>,
  ofFailure: 'deploy-unchecked',
};

interface PreflightOptions {
  stack?: string[];
  template?: string;
  parameter?: string[];
  importExistingResources?: boolean;
  config?: string;
}

export async function preflight(invocation: Invocation<PreflightOptions>): Promise<Outcome> {
  sayIfPartOfFleet(invocation);
  return acrossRegions(invocation, preflightInRegion, RESULTS);
}

async function preflightInRegion(invocation: Invocation<PreflightOptions>): Promise<Outcome> {
  const { template, config, api, importExistingResources: importsExisting } = invocation.options;
  if (api && config) {
    throw new UnwedgeError('BadInput', 'The service applies its own configuration.', { cure: 'Leave out --config.' });
  }
  const ignore = config === undefined ? undefined : await readIgnoreRules(config);
  const given = parametersOf(invocation.options.parameter);
  const templateText = template === undefined ? undefined : await readTemplateFile(template);
  const { backend, request, assembly, elsewhere } = await select(invocation);
  if (assembly.length > 0) refuseTemplateBesideAssembly(template);
  const parameters = await withoutThoseFor(elsewhere, assembly, given);
  const told = { onProgress: request.onProgress, parameters, importsExisting, ignore };
  const checked = await backend.preflight(
    assembly.length > 0 ? { ...told, templates: await templatesOf(assembly) } : { ...request, ...told, templateText },
  );
  // --stack leaves some of an assembly's stacks out of view, and the hub is asked about them one by one.
  const whole =
    (await assemblyStacksOf({ args: invocation.args, options: { ...invocation.options, stack: undefined } })) ?? [];
  const report =
    whole.length > (api ? 1 : (invocation.options.stack?.length ?? whole.length))
      ? besideUnseenStacks(checked)
      : checked;
  return {
    json: report,
    lines: () => preflightLines(report, viewOf(invocation.options)),
    markdown: () => preflightMarkdown(report),
    exitCode: EXIT_CODES[report.result],
  };
}
