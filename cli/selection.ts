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
}

/** Turns a command line's targets into one request for one account and region. */
export async function select({
  args,
  options,
  terminal,
}: Invocation<BackendOptions & { stack?: string[] }>): Promise<Selection> {
  const onProgress: ScanRequest['onProgress'] = ({ stacksDone, stacksTotal, stackPath }) => {
    terminal.debug(`Checked ${stackPath}`);
    terminal.progress(`Checking stacks: ${stacksDone} of ${stacksTotal}`);
  };
  if ([...args, ...(options.stack ?? [])].includes('')) throw new UnwedgeError('BadInput', 'A stack name is empty.');
  terminal.progress('Checking stacks');
  const folders = args.filter(isCloudAssembly);
  if (folders.length === 0) {
    refusePaths(args);
    const request = { targets: args.length > 0 ? args : undefined, stacks: options.stack, onProgress };
    return { backend: await openBackend(options), request, assembly: [] };
  }
  if (folders.length < args.length) {
    throw new UnwedgeError('BadInput', 'A cloud assembly cannot be mixed with other targets.', {
      cure: 'Use --stack.',
    });
  }

  const all = (await Promise.all(folders.map((folder) => readCloudAssembly(folder)))).flat();
  const named = all.filter(({ name }) => options.stack?.includes(name) ?? true);
  const unknown = options.stack?.find((name) => !named.some((stack) => stack.name === name));
  if (unknown) throw new UnwedgeError('UnknownStack', `The cloud assembly has no stack named ${unknown}.`);
  const region = options.region ?? onlyRegionOf(named);
  const backend = await openBackend({ ...options, region });
  const account = await backend.account();
  if (account === undefined && named.some((stack) => stack.account)) {
    throw new UnwedgeError('BadInput', 'The cloud assembly names accounts.', { cure: 'Choose one with --account.' });
  }
  const assembly = named.filter(
    (stack) => (stack.region ?? region) === region && (stack.account ?? account) === account,
  );
  if (assembly.length === 0)
    throw new UnwedgeError('UnknownStack', 'The cloud assembly has no stack for this account and region.');
  const others = named.filter((stack) => !assembly.includes(stack)).map(({ name }) => name);
  if (others.length > 0) terminal.note(`Left out, as they belong to another account or region: ${someOf(others)}`);
  // A filter and not a list of names, because a stack that is not deployed yet is no error.
  return { backend, request: { include: assembly.map(({ name }) => name), onProgress }, assembly };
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
    cure: 'Run once for each, with --region.',
  });
}

export async function readIgnoreRules(path: string) {
  const { MAX_CONFIG_BYTES, parseConfig } = await import('../core/hub/config/parse.ts');
  return parseConfig(await readUserFile(path, MAX_CONFIG_BYTES), path).ignore;
}
