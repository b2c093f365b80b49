import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { cp, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digestOf } from '../core/model/digest.ts';
import { bundleCli, bundleFunctions, ROOT } from './bundle.ts';

const CACHE = join(ROOT, '.cache/builds');
const KEEP_MS = 20 * 60_000;
const started = new Map<string, Promise<string>>();

function stateOf(source: string): unknown {
  const path = join(ROOT, source);
  const stats = statSync(path);
  if (!stats.isDirectory()) return [source, stats.size, stats.mtimeMs];
  return readdirSync(path).map((name) => stateOf(join(source, name)));
}

async function buildInto(
  name: string,
  sources: string[],
  produce: (folder: string) => Promise<unknown>,
): Promise<string> {
  const folder = join(CACHE, `${name}-${digestOf(sources.map(stateOf)).slice(0, 16)}`);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  for (const other of readdirSync(CACHE).filter((entry) => entry.startsWith(`${name}-`))) {
    const builtAt = statSync(join(CACHE, other), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - builtAt > KEEP_MS) await rm(join(CACHE, other), { recursive: true, force: true });
  }
  const scratch = await mkdtemp(`${folder}-`);
  await produce(scratch);
  // Another process may have finished the same build first, and its result serves as well.
  await rename(scratch, folder).catch(() => rm(scratch, { recursive: true, force: true }));
  return folder;
}

/** A folder that `produce` filled from these sources as they are now. Processes that run side by side share it. */
export function cachedBuild(
  name: string,
  sources: string[],
  produce: (folder: string) => Promise<unknown>,
): Promise<string> {
  const build = started.get(name) ?? buildInto(name, [...sources, 'package-lock.json', 'scripts/bundle.ts'], produce);
  started.set(name, build);
  return build;
}

const INPUTS_FILE = 'inputs.json';

const BUNDLERS = { cli: bundleCli, functions: bundleFunctions };

async function cachedBundles(name: keyof typeof BUNDLERS): Promise<string> {
  const folder = await cachedBuild(name, ['core', 'adapters', name], async (scratch) => {
    await writeFile(join(scratch, INPUTS_FILE), JSON.stringify(await BUNDLERS[name](join(scratch, name))));
  });
  return join(folder, name);
}

export const builtFunctions = () => cachedBundles('functions');

export const builtCli = async () => join(await cachedBundles('cli'), 'unwedge.mjs');

/** Fills `dist/NAME` through the cache, so that the demo and the tests need not bundle again. Gives the input files. */
export async function bundleToDist(name: keyof typeof BUNDLERS): Promise<string[]> {
  const [bundles, target] = [await cachedBundles(name), join(ROOT, 'dist', name)];
  await rm(target, { recursive: true, force: true });
  await cp(bundles, target, { recursive: true });
  return JSON.parse(await readFile(join(bundles, '..', INPUTS_FILE), 'utf8'));
}
