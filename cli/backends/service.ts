import { openApi } from '../../adapters/api/client.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { type Backend, type BackendOptions, gather } from './backend.ts';
import { preflightThroughService } from './service-preflight.ts';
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
