import { type AssemblyStack, isCloudAssembly, readCloudAssembly } from '../adapters/files/cloud-assembly.ts';
import { readUserFile } from '../adapters/files/user-file.ts';
import { UnwedgeError } from '../core/model/errors.ts';
import { someOf } from '../core/model/phrases.ts';
import type { ScanRequest } from '../core/stacks/scan-request.ts';
import type { Backend, BackendOptions } from './backends/backend.ts';
import { openBackend } from './backends/open.ts';
import type { Invocation } from './options.ts';

// Four times what CloudFormation takes, since a template is often minified on its way there.
const MAX_TEMPLATE_FILE_BYTES = 4_000_000;

export const readTemplateFile = (path: string) => readUserFile(path, MAX_TEMPLATE_FILE_BYTES);

export interface Selection {
  backend: Backend;
  request: Pick<ScanRequest, 'targets' | 'stacks' | 'include' | 'onProgress'>;
  /** Empty unless the target is a cloud assembly. */
  assembly: AssemblyStack[];
  /** The assembly's stacks in the run's other regions. */
  elsewhere: AssemblyStack[];
}

/** The cloud assembly has nothing for the account and region at hand. */
export class NoStackHere extends UnwedgeError {
  constructor() {
    super('UnknownStack', 'The cloud assembly has no stack for this account and region.');
  }
}

/** The chosen stacks of every region, or undefined unless the target is a cloud assembly. */
export async function assemblyStacksOf({
  args,
  options,
}: Omit<Invocation<{ stack?: string[] }>, 'terminal'>): Promise<AssemblyStack[] | undefined> {
  const folders = args.filter(isCloudAssembly);
  if (folders.length === 0) return undefined;
  if (folders.length < args.length) {
    throw new UnwedgeError('BadInput', 'A cloud assembly cannot be mixed with other targets.', {
      cure: 'Use --stack.',
    });
  }

  const all = (await Promise.all(folders.map((folder) => readCloudAssembly(folder)))).flat();
  const named = all.filter(({ name }) => options.stack?.includes(name) ?? true);
  const unknown = options.stack?.find((name) => !named.some((stack) => stack.name === name));
  if (unknown) throw new UnwedgeError('UnknownStack', `The cloud assembly has no stack named ${unknown}.`);
  return named;
}

/** Turns a command line's targets into one request for one account and region. */
export async function select({
  args,
  options,
  terminal,
}: Invocation<BackendOptions & { stack?: string[] }>): Promise<Selection> {
  const onProgress: ScanRequest['onProgress'] = ({ stacksDone, stacksTotal, stackPath }) => {
    terminal.debug(`Checked ${stackPath}`);
    terminal.progress(
      `Checking stacks${options.region ? ` in ${options.region}` : ''}: ${stacksDone} of ${stacksTotal}`,
    );
  };
  if ([...args, ...(options.stack ?? [])].includes('')) throw new UnwedgeError('BadInput', 'A stack name is empty.');
  terminal.progress('Checking stacks');
  const named = await assemblyStacksOf({ args, options });
  if (!named) {
    refusePaths(args);
    const request = { targets: args.length > 0 ? args : undefined, stacks: options.stack, onProgress };
    return { backend: await openBackend(options), request, assembly: [], elsewhere: [] };
  }
  const region = options.region ?? onlyRegionOf(named);
  const backend = await openBackend({ ...options, region });
  const account = await backend.account();
  if (account === undefined && named.some((stack) => stack.account)) {
    throw new UnwedgeError('BadInput', 'The cloud assembly names accounts.', { cure: 'Choose one with --account.' });
  }
  const isIn = (regions: (string | undefined)[], stack: AssemblyStack) =>
    regions.includes(stack.region ?? options.defaultRegion ?? region) && (stack.account ?? account) === account;
  const assembly = named.filter((stack) => isIn([region], stack));
  const regions = [region, ...(options.regions ?? [])];
  const elsewhere = named.filter((stack) => isIn(regions, stack) && !assembly.includes(stack));
  const others = named.filter((stack) => !isIn(regions, stack)).map(({ name }) => name);
  const isFirstRegion = (options.regions?.[0] ?? region) === region;
  if (others.length > 0 && isFirstRegion) {
    terminal.note(`Left out, as they belong to another account or region: ${someOf(others)}`);
  }
  if (assembly.length === 0) throw new NoStackHere();
  // A filter and not a list of names, because a stack that is not deployed yet is no error.
  return { backend, request: { include: assembly.map(({ name }) => name), onProgress }, assembly, elsewhere };
}

function refusePaths(targets: string[]): void {
  const path = targets.find((target) => /[./\\]/.test(target) && !target.startsWith('arn:'));
  if (path === undefined) return;
  throw new UnwedgeError('BadInput', `${path} is neither a stack name nor a folder with a manifest.json.`, {
    cure: 'For a CDK app, run cdk synth and name its cdk.out.',
  });
}

function onlyRegionOf(stacks: AssemblyStack[]): string | undefined {
  const regions = [...new Set(stacks.flatMap(({ region }) => region ?? []))];
  if (regions.length <= 1) return regions[0];
  throw new UnwedgeError('BadInput', `The cloud assembly spans ${regions.join(', ')}.`, {
    cure: 'Choose one with --region.',
  });
}

export async function readIgnoreRules(path: string) {
  const { MAX_CONFIG_BYTES, parseConfig } = await import('../core/hub/config/parse.ts');
  return parseConfig(await readUserFile(path, MAX_CONFIG_BYTES), path).ignore;
}
