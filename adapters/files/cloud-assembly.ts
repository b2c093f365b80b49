import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { UnwedgeError } from '../../core/model/errors.ts';
import { readUserFile } from './user-file.ts';

export interface AssemblyStack {
  name: string;
  /** Undefined where the app leaves it to whoever deploys. */
  account: string | undefined;
  region: string | undefined;
  templatePath: string;
}

const MANIFEST = 'manifest.json';
const MAX_MANIFEST_BYTES = 200_000_000;
const MAX_STAGE_DEPTH = 20;

const manifestSchema = z.object({
  version: z.string(),
  artifacts: z
    .record(
      z.string(),
      z.object({
        type: z.string(),
        environment: z.string().default(''),
        properties: z
          .object({ stackName: z.string(), templateFile: z.string(), directoryName: z.string() })
          .partial()
          .default({}),
      }),
    )
    .default({}),
});

export const isCloudAssembly = (path: string): boolean => existsSync(join(path, MANIFEST));

/** The stacks of a folder that `cdk synth` wrote, those inside its stages too. */
export async function readCloudAssembly(folder: string, depth = 0): Promise<AssemblyStack[]> {
  if (depth > MAX_STAGE_DEPTH) {
    throw new UnwedgeError('LimitExceeded', `${folder} nests stages more than ${MAX_STAGE_DEPTH} deep.`);
  }
  const stacks: AssemblyStack[] = [];
  const { artifacts } = await readManifest(join(folder, MANIFEST));
  for (const [id, { type, environment, properties }] of Object.entries(artifacts)) {
    if (type === 'cdk:cloud-assembly' && properties.directoryName) {
      stacks.push(...(await readCloudAssembly(join(folder, properties.directoryName), depth + 1)));
    } else if (type === 'aws:cloudformation:stack' && properties.templateFile) {
      const [account, region] = environment
        .replace('aws://', '')
        .split('/')
        .map((part) => (part.startsWith('unknown-') ? undefined : part || undefined));
      stacks.push({
        name: properties.stackName ?? id,
        account,
        region,
        templatePath: join(folder, properties.templateFile),
      });
    }
  }
  return stacks;
}

async function readManifest(path: string): Promise<z.infer<typeof manifestSchema>> {
  const text = await readUserFile(path, MAX_MANIFEST_BYTES);
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch (cause) {
    throw new UnwedgeError('BadInput', `${path} is not a CDK cloud assembly manifest.`, {
      cure: 'Run cdk synth again.',
      cause,
    });
  }
}
