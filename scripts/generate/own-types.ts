import { readdir } from 'node:fs/promises';
import type { Probe, Service } from '../../adapters/probes/runner/declaration.ts';
import type { OwnType } from '../../core/catalog/declared-facts.ts';
import { HOLD_NO_DATA } from '../../core/catalog/type-lists.generated.ts';
import { sourceFile } from './source-file.ts';

const PROBES = new URL('../../adapters/probes/', import.meta.url);

export interface Declaration {
  type: string;
  service: string;
  eventSource: string;
  probe: Probe<unknown>;
}

/** Every file directly in adapters/probes that exports a `service`. */
export async function readDeclarations(): Promise<Declaration[]> {
  const files = (await readdir(PROBES)).filter((file) => /^(?!prober\.)[\w-]+\.ts$/.test(file));
  const declarations: Declaration[] = [];
  for (const file of files) {
    const { service }: { service?: Service<unknown> } = await import(new URL(file, PROBES).href);
    if (!service) throw new Error(`adapters/probes/${file} exports no service.`);
    for (const [type, probe] of Object.entries(service.probes)) {
      declarations.push({ type, service: file.replace('.ts', ''), eventSource: service.eventSource, probe });
    }
  }
  return declarations.sort((a, b) => (a.type < b.type ? -1 : 1));
}

export async function generateOwnTypes(): Promise<Record<string, string>> {
  const declarations = await readDeclarations();
  const services = [...new Set(declarations.map(({ service }) => service))].sort();
  return {
    'core/catalog/own-types.generated.ts': sourceFile('adapters/probes', [
      "import type { OwnType } from './declared-facts.ts';",
      '',
      'export const OWN_TYPES: ReadonlyMap<string, OwnType> = new Map<string, OwnType>([',
      ...declarations.map((declaration) => `  ${JSON.stringify([declaration.type, factsIn(declaration)])},`),
      ']);',
    ]),
    'adapters/probes/services.generated.ts': sourceFile('adapters/probes', [
      "import type { Service } from './runner/declaration.ts';",
      "import type { SdkClient } from './runner/service-survey.ts';",
      '',
      'export const SERVICES: Record<string, () => Promise<{ service: Service<SdkClient> }>> = {',
      ...services.map((service) => `  '${service}': () => import('./${service}.ts'),`),
      '};',
    ]),
  };
}

function factsIn({ type, service, eventSource, probe }: Declaration): OwnType {
  const { actions, needs, idIsNeverReissued, listHidesAge, isListedByRevision, reversal, deletedBy } = probe;
  const holdsData = !HOLD_NO_DATA.test(type);
  return {
    service,
    eventSource,
    actions,
    needs,
    holdsData,
    idIsNeverReissued,
    listHidesAge,
    isListedByRevision,
    reversal,
    deletedBy,
  };
}
