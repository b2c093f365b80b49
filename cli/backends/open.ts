import { withSetupInCures } from '../cure-setup.ts';
import type { Backend, BackendOptions } from './backend.ts';

export async function openBackend(options: BackendOptions): Promise<Backend> {
  const backend: Backend = options.api
    ? await (await import('./service.ts')).serviceBackend(options.api, options)
    : (await import('./local.ts')).localBackend(options);
  const useCases = Object.entries(backend).map(([name, run]) => [
    name,
    async (...inputs: unknown[]) => withSetupInCures(await run(...inputs), options),
  ]);
  return Object.fromEntries(useCases);
}
