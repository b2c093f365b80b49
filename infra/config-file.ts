import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { MAX_CONFIG_BYTES, parseConfig } from '../core/hub/config/parse.ts';
import type { Config } from '../core/hub/config/schema.ts';
import { UnwedgeError } from '../core/model/errors.ts';

/** Reads a YAML or JSON configuration file. Constructs are built synchronously, so this is synchronous too. */
export function readConfigFile(path: string): Config {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UnwedgeError('BadInput', `Cannot read ${path}: there is no such file.`);
  if (stats.size > MAX_CONFIG_BYTES) {
    throw new UnwedgeError('LimitExceeded', `${path} is over the limit of ${MAX_CONFIG_BYTES / 1024} KiB.`);
  }
  const bytes = readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new UnwedgeError('BadInput', `${path} is not UTF-8 text. Save it as UTF-8.`);
  }
  return parseConfig(new TextDecoder().decode(bytes), path);
}
