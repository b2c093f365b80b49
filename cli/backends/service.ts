import { type ApiClient, openApi } from '../../adapters/api/client.ts';
import { ApiProblem } from '../../core/hub/api/problem.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { DiffRequest } from '../../core/preview/diff/diff.ts';
import { requireDeclared } from '../../core/preview/diff/parameters.ts';
import type { PreflightRequest } from '../../core/preview/preflight/preflight.ts';
import { emptyReport, PREFLIGHT_RESULTS, type PreflightReport } from '../../core/preview/preflight/report.ts';
import { PATH_SEPARATOR } from '../../core/stacks/tree.ts';
import { parseTemplate } from '../../core/template/parse.ts';
import { type Backend, type BackendOptions, gather } from './backend.ts';
import { repairThroughService, resumeThroughService } from './service-repair.ts';
import { type ServicePlace, scanThroughService } from './service-scan.ts';

const PAGE = { limit: 500 };

export async function serviceBackend(url: string, options: BackendOptions): Promise<Backend> {
  // `--region` names the member, and says nothing of where the hub is.
  const api = await openApi(url, { profile: options.profile });
  const place: ServicePlace = { account: options.account, region: options.region };
  return {
    account: async () => place.account,
    detect: (request) => scanThroughService(api, place, request),
    repair: (request) => repairThroughService(api, place, { ...request, templateBucket: options.templateBucket }),
    resume: (key, onPhase) => resumeThroughService(api, key, onPhase),
    abandon: (key) => api('abandonOperation', { key }),
    preflight: (request) => preflightThroughService(api, place, request),
    async diff({
      stack,
      templateText: template,
      parameters = [],
      native,
    }: Omit<DiffRequest, 'native'> & { native: boolean }) {
      if (!native) return api('diff', { body: { ...place, stack, template, parameters: [...parameters] } });
      throw new UnwedgeError('BadInput', '--native creates a change set, and works with your own credentials only.', {
        cure: 'Leave out --api.',
      });
    },
    findings: (filter) => gather((cursor) => api('listFindings', { query: { ...PAGE, ...place, ...filter, cursor } })),
    coverage: () => gather((cursor) => api('listCoverage', { query: { ...PAGE, ...place, cursor } })),
    operations: () => gather((cursor) => api('listOperations', { query: { ...PAGE, ...place, cursor } })),
    operation: (key) => api('getOperation', { key }),
  };
}

async function preflightThroughService(
  api: ApiClient,
  place: ServicePlace,
  request: PreflightRequest,
): Promise<PreflightReport> {
  const { targets, stacks, templateText, templates, parameters = [] } = request;
  if (!templates) {
    return api('preflight', {
      body: { ...place, targets, stacks, template: templateText, parameters: [...parameters] },
    });
  }
  // A request takes one root stack's templates, so an assembly's stacks go one by one.
  const roots = [...templates]
    .filter(([path]) => !path.includes(PATH_SEPARATOR))
    .map(([name, template]) => ({ name, template, parsed: parseTemplate(template) }));
  requireDeclared(
    parameters,
    roots.map(({ parsed }) => parsed),
  );
  const whole = emptyReport({ account: place.account ?? '', region: place.region ?? '' });
  for (const { name, template, parsed } of roots) {
    const nestedTemplates = Object.fromEntries(
      [...templates].filter(([path]) => path.startsWith(name + PATH_SEPARATOR)),
    );
    const declared = parameters.filter(({ key }) => key in parsed.Parameters);
    try {
      const { result, account, region, ...lists } = await api('preflight', {
        body: { ...place, stacks: [name], template, nestedTemplates, parameters: declared },
      });
      const worst = PREFLIGHT_RESULTS.find((one) => one === result || one === whole.result);
      Object.assign(whole, { account, region, result: worst });
      for (const [list, entries] of Object.entries(lists))
        (whole[list as keyof typeof lists] as unknown[]).push(...entries);
    } catch (error) {
      if (!(error instanceof ApiProblem && error.problem.code === 'UnknownStack')) throw error;
      whole.newStacks.push(name);
    }
  }
  return whole;
}
