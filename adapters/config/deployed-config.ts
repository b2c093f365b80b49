import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, configSchema, DEPLOYED_CONFIG_FILE } from '../../core/hub/config/schema.ts';

export function readDeployedConfig(codeFolder: string): Config {
  return configSchema.parse(JSON.parse(readFileSync(join(codeFolder, DEPLOYED_CONFIG_FILE), 'utf8')));
}
