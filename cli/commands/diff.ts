import { isCloudAssembly } from '../../adapters/files/cloud-assembly.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { requireDeclared } from '../../core/preview/diff/parameters.ts';
import { type DiffReport, worstResult } from '../../core/preview/diff/report.ts';
import { parseTemplate } from '../../core/template/parse.ts';
import { openBackend } from '../backends/open.ts';
import {
  declaredIn,
  nestedIn,
  parametersOf,
  refuseTemplateBesideAssembly,
  templatesOf,
  withoutThoseFor,
} from '../deploy-inputs.ts';
import type { Results } from '../joined-regions.ts';
import type { Invocation } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';
import { describeError } from '../present.ts';
import { acrossRegions } from '../regions.ts';
import { diffLines, diffMarkdown } from '../render/diff.ts';
import { select } from '../selection.ts';

interface DiffOptions {
  stack?: string[];
  template?: string;
  parameter?: string[];
  native?: boolean;
  templateBucket?: string;
  fail?: boolean;
}

const RESULTS: Results = {
  headlines: {
    'records-damaged': 'A stored record is damaged',
    'hazards-found': 'Hazards found',
    'scan-incomplete': 'The preview is incomplete',
    'changes-previewed': 'Changes found',
    'no-changes': 'No changes found',
  } satisfies Record<DiffReport['result'] | 'scan-incomplete', string>,
  ofFailure: 'scan-incomplete',
};

export const diff = (invocation: Invocation<DiffOptions>): Promise<Outcome> =>
  acrossRegions(invocation, diffInRegion, RESULTS);

async function diffInRegion(invocation: Invocation<DiffOptions>): Promise<Outcome> {
  const { args, options } = invocation;
  const { json, reports, newStacks } = await (args.some(isCloudAssembly) ? ofAssembly : ofTemplate)(invocation);
  const hasFailed = reports.some(({ native }) => native?.problem !== undefined || native?.leftBehind !== undefined);
  const differs = options.fail && json.result !== 'no-changes' ? EXIT.driftOrBlocked : EXIT.done;
  const exitCode = hasFailed ? EXIT.error : differs;
  return {
    json,
    lines: () => diffLines(reports, newStacks),
    markdown: () => diffMarkdown(reports, newStacks),
    exitCode: json.result === 'records-damaged' ? EXIT.driftOrBlocked : exitCode,
  };
}

async function ofTemplate({ args, options, terminal }: Invocation<DiffOptions>) {
  const { template: templatePath, native = false } = options;
  const [stack, ...more] = [...args, ...(options.stack ?? [])];
  if (stack === undefined || more.length > 0 || templatePath === undefined) {
    throw new UnwedgeError('BadInput', 'Name one stack and its --template, or a folder with a cloud assembly.');
  }
  if (stack === '') throw new UnwedgeError('BadInput', 'A stack name is empty.');
  const templates = await templatesOf([{ name: stack, templatePath }]);
  const texts = { templateText: templates.get(stack) ?? '', nestedTemplates: nestedIn(stack, templates) };
  const request = { stack, ...texts, parameters: parametersOf(options.parameter), native };
  terminal.progress('Comparing');
  const report = await (await openBackend(options)).diff(request);
  return { json: report, reports: [report], newStacks: [] };
}

async function ofAssembly(invocation: Invocation<DiffOptions>) {
  const { template, parameter, native = false } = invocation.options;
  refuseTemplateBesideAssembly(template);
  const parameters = parametersOf(parameter);
  const { backend, assembly, elsewhere } = await select(invocation);
  const given = await withoutThoseFor(elsewhere, assembly, parameters);
  const templates = await templatesOf(assembly);
  const textOf = (name: string) => templates.get(name) ?? '';
  requireDeclared(
    given,
    assembly.map(({ name }) => parseTemplate(textOf(name))),
  );
  const reports: DiffReport[] = [];
  const newStacks: string[] = [];
  for (const { name: stack } of assembly) {
    invocation.terminal.progress(`Comparing ${stack}`);
    const texts = { templateText: textOf(stack), nestedTemplates: nestedIn(stack, templates) };
    try {
      reports.push(await backend.diff({ stack, ...texts, parameters: declaredIn(textOf(stack), given), native }));
    } catch (error) {
      if (describeError(error).code !== 'UnknownStack') throw error;
      newStacks.push(stack);
    }
  }
  const result = worstResult([...reports, ...newStacks.map(() => ({ result: 'changes-previewed' as const }))]);
  return { json: { result, stacks: reports, newStacks }, reports, newStacks };
}
