import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UnwedgeError } from '../../core/model/errors.ts';

const TEMPLATE_FILE = /\.(json|ya?ml|template)$/i;

/** Every template under a folder, in order of name. `file` is relative to the folder. */
export function* templateFiles(folder: string): Generator<{ file: string; text: string }> {
  if (!statSync(folder).isDirectory()) throw new UnwedgeError('BadInput', `${folder} is not a folder.`);
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => TEMPLATE_FILE.test(file) && statSync(join(folder, file)).isFile())
    .sort();
  if (files.length === 0)
    throw new UnwedgeError('BadInput', `${folder} holds no .json, .yaml, .yml or .template file.`);
  for (const file of files) yield { file, text: readFileSync(join(folder, file), 'utf8') };
}
