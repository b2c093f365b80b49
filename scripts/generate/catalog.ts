import { readdir, readFile } from 'node:fs/promises';
import type { Types } from '../../core/catalog/description.ts';
import { anyOf } from '../../core/model/word-list.ts';
import { sourceFile } from './source-file.ts';

const FOLDER = 'core/catalog/services';
const fromRoot = (path: string) => new URL(`../../${path}`, import.meta.url);

const LISTS = {
  HOLD_DATA: 'holdData',
  HOLD_NO_DATA: 'holdNoData',
  CARRY_IDENTITY: 'carryIdentity',
  HAVE_URL: 'haveUrl',
} as const;

type Service = { file: string; types: Types } & Partial<Record<(typeof LISTS)[keyof typeof LISTS], string>>;

async function readServices(): Promise<Service[]> {
  const files = (await readdir(fromRoot(FOLDER))).sort();
  return Promise.all(files.map(async (file) => ({ file, ...(await import(fromRoot(`${FOLDER}/${file}`).href)) })));
}

/** A type's remedy is exported by the file in adapters/remedies that is named like its service's. */
async function remedyEntries(services: Service[], fact: 'recreate' | 'restoreGrants'): Promise<string[]> {
  const entries = services.flatMap(({ file, types }) =>
    Object.keys(types)
      .filter((type) => types[type]?.[fact])
      .map(async (type) => {
        const kind = fact === 'recreate' ? `Recreator<'${type}'>` : 'Restorer';
        const source = await readFile(fromRoot(`adapters/remedies/${file}`), 'utf8');
        const name = new RegExp(`^export const (\\w+): ${kind} =`, 'm').exec(source)?.[1];
        if (!name) throw new Error(`adapters/remedies/${file} exports no ${kind}, which ${type} needs.`);
        return `  '${type}': async () => (await import('./${file}')).${name},`;
      }),
  );
  return Promise.all(entries);
}

/** Each service's own lists of backups, as a file in adapters/remedies/backups and a function that it exports. */
async function readListers(): Promise<{ file: string; name: string }[]> {
  const files = (await readdir(fromRoot('adapters/remedies/backups'))).filter((file) => file !== 'aws-backup.ts');
  const listers = files.sort().map(async (file) => {
    const source = await readFile(fromRoot(`adapters/remedies/backups/${file}`), 'utf8');
    const found = source.matchAll(/^export async function (\w+)\([^)]*\): Promise<Backup\[\]>/gm);
    return [...found].map(([, name = '']) => ({ file, name }));
  });
  return (await Promise.all(listers)).flat();
}

export async function generateCatalog(): Promise<Record<string, string>> {
  const listers = await readListers();
  const services = await readServices();
  const described = services.flatMap(({ types }) => Object.keys(types));
  const twice = described.find((type, index) => described.indexOf(type) !== index);
  if (twice) throw new Error(`${twice} is described in two files of ${FOLDER}.`);
  const nameOf = (file: string) => file.replace('.ts', '').replaceAll('-', '_');
  return {
    'core/catalog/services.generated.ts': sourceFile(FOLDER, [
      ...services.map(({ file }) => `import { types as ${nameOf(file)} } from './services/${file}';`),
      '',
      'export const TYPES = /* @__PURE__ */ (() => ({',
      ...services.map(({ file }) => `  ...${nameOf(file)},`),
      '}))();',
    ]),
    // These stand apart so that a small function can ask them without bundling every service.
    'core/catalog/type-lists.generated.ts': sourceFile(FOLDER, [
      `export type BackupList = ${listers.map(({ name }) => `'${name}'`).join(' | ')};`,
      ...Object.entries(LISTS).map(
        ([name, list]) => `export const ${name} = ${anyOf(services.map((service) => service[list] ?? '').join(' '))};`,
      ),
    ]),
    'adapters/remedies/registry.generated.ts': sourceFile(FOLDER, [
      "import type { RecreatableType, RestorableType } from '../../core/catalog/remedies.ts';",
      "import type { Recreator, Restorer } from './recreator.ts';",
      '',
      '// Loaded on demand: a repair touches one or two services, and each SDK client costs start-up time.',
      'export const RESTORERS: Record<RestorableType, () => Promise<Restorer>> = {',
      ...(await remedyEntries(services, 'restoreGrants')),
      '};',
      '',
      'export const RECREATORS: { [Type in RecreatableType]: () => Promise<Recreator<Type>> } = {',
      ...(await remedyEntries(services, 'recreate')),
      '};',
      '',
      'export const LISTERS = {',
      ...listers.map(({ file, name }) => `  ${name}: async () => (await import('./backups/${file}')).${name},`),
      '};',
    ]),
  };
}
