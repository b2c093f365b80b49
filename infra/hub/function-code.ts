import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Stage } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { type Config, DEPLOYED_CONFIG_FILE } from '../../core/hub/config/schema.ts';

/** `dist/functions`, which is as far from `infra/hub` as from `dist/infra`. */
export const defaultBundles = (): string => fileURLToPath(new URL('../../dist/functions', import.meta.url));

/** A prebuilt bundle with the configuration beside it, so that the two deploy and roll back as one. */
export function functionCode(scope: Construct, bundle: string, config: Config): Code {
  if (!existsSync(join(bundle, 'index.mjs'))) throw new Error(`${bundle} holds no bundle. Run \`npm run build\`.`);
  const folder = join(Stage.of(scope)?.outdir ?? '', '.unwedge', scope.node.addr);
  rmSync(folder, { recursive: true, force: true });
  cpSync(bundle, folder, { recursive: true });
  writeFileSync(join(folder, DEPLOYED_CONFIG_FILE), JSON.stringify(config));
  return Code.fromAsset(folder);
}
