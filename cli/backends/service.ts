import { type ApiClient, openApi } from '../../adapters/api/client.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { requireDeclared } from '../../core/preview/diff/parameters.ts';
import type { PreflightRequest } from '../../core/preview/preflight/preflight.ts';
import { emptyReport, type PreflightReport, resultOf } from '../../core/preview/preflight/report.ts';
import { PATH_SEPARATOR } from '../../core/stacks/tree.ts';
import { parseTemplate } from '../../core/template/parse.ts';
import { declaredIn, nestedIn } from '../deploy-inputs.ts';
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
    async diff({ stack, templateText: template, nestedTemplates = new Map(), parameters = [], native }) {
      const deploy = { template, nestedTemplates: Object.fromEntries(nestedTemplates), parameters: [...parameters] };
      if (!native) return api('diff', { body: { ...place, stack, ...deploy } });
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
  const common = { ...place, importExistingResources: request.importsExisting };
  if (!templates) {
    return api('preflight', {
      body: { ...common, targets, stacks, template: templateText, parameters: [...parameters] },
    });
  }
  const roots = [...templates].filter(([path]) => !path.includes(PATH_SEPARATOR));
  requireDeclared(
    parameters,
    roots.map(([, text]) => parseTemplate(text)),
  );

  function ask(chosen: typeof roots) {
    const texts = Object.fromEntries([
      ...chosen,
      ...chosen.flatMap(([name]) => [...nestedIn(name, templates ?? new Map())]),
    ]);
    const declared = new Set(chosen.flatMap(([, text]) => declaredIn(text, parameters)));
    return api('preflight', { body: { ...common, templates: texts, parameters: [...declared] } });
  }

  // A request is limited in size and time, so an assembly's stacks go one by one.
  const whole = emptyReport({ account: place.account ?? '', region: place.region ?? '' });
  for (const root of roots) {
    const { result: _, account, region, ...lists } = await ask([root]);
    // Another stack of the assembly may let go of what blocks this one. A nested stack's name starts with its root's.
    const others = lists.blockers.flatMap(({ otherStacks = [] }) => otherStacks);
    const involved = roots.filter((one) => one !== root && others.some((name) => `${name}-`.startsWith(`${one[0]}-`)));
    if (involved.length > 0) {
      const together = await ask([root, ...involved]);
      const isOurs = ({ stackPath }: { stackPath: string }) => stackPath.split(PATH_SEPARATOR)[0] === root[0];
      if (together.unread.length === 0) {
        Object.assign(lists, {
          blockers: together.blockers.filter(isOurs),
          warnings: together.warnings.filter(isOurs),
        });
      }
    }
    Object.assign(whole, { account, region });
    for (const [list, entries] of Object.entries(lists))
      (whole[list as keyof typeof lists] as unknown[]).push(...entries);
  }
  return { ...whole, result: resultOf(whole) };
}
