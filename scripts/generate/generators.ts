import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';

/** Gives the text of each file that it derives, by its path from the repository's root. */
type Generator = () => Promise<Record<string, string>>;

// Each is imported only when its turn comes, so it can use what the earlier ones wrote.
const GENERATORS: Generator[] = [
  async () => (await import('./layers.ts')).generateLayerRules(),
  async () => (await import('./registry-types.ts')).generateRegistryTypes(),
  async () => (await import('./catalog.ts')).generateCatalog(),
  async () => (await import('./own-types.ts')).generateOwnTypes(),
  async () => (await import('./resource-types-page.ts')).generateResourceTypesPage(),
  async () => (await import('./reference-page.ts')).generateReferencePage(),
  async () => (await import('./openapi.ts')).generateOpenApi(),
  async () => (await import('./policies.ts')).generatePolicies(),
];

/** Gives the paths of the files that were out of date. */
export async function generateAll({ write }: { write: boolean }): Promise<string[]> {
  const stale: string[] = [];
  for (const generate of GENERATORS) {
    for (const [path, text] of Object.entries(await generate())) {
      const file = new URL(`../../${path}`, import.meta.url);
      const current = existsSync(file) ? await readFile(file, 'utf8') : '';
      if (current.replaceAll('\r\n', '\n') === text) continue;
      stale.push(path);
      if (write) await writeFile(file, text);
    }
  }
  return stale;
}
