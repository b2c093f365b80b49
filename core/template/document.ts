import { hasCode, UnwedgeError } from '../model/errors.ts';
import { type Fields, isFields } from '../model/values.ts';
import { readJson } from './json.ts';
import { enforceExpandedLimits, enforceLimit } from './limits.ts';
import { yamlTree } from './yaml-tree.ts';
import { yamlValue } from './yaml-value.ts';

export type Format = 'json' | 'yaml';

export interface TemplateDocument {
  format: Format;
  value: Fields;
}

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');

/** Everything the text holds, as plain data. */
export function readDocument(text: string): TemplateDocument {
  enforceLimit('characters', text.length);
  if (text.slice(0, 8).includes('\0')) {
    throw new UnwedgeError('BadTemplate', 'The template is not UTF-8 text: it looks like UTF-16 or a binary file.', {
      cure: 'Save it as UTF-8.',
    });
  }
  const { format, value } = readEitherFormat(withoutBom(text));
  if (!isFields(value))
    throw new UnwedgeError('BadTemplate', 'The template is empty, or is not a mapping of sections.');
  enforceExpandedLimits(value);
  return { format, value };
}

function readEitherFormat(text: string): { format: Format; value: unknown } {
  const readYaml = () => ({ format: 'yaml' as const, value: yamlValue(yamlTree(text), text) });
  if (!/^\s*(?:\{|\/[/*])/.test(text)) return readYaml();
  try {
    return { format: 'json', value: readJson(text) };
  } catch (jsonError) {
    if (!hasCode(jsonError, 'BadTemplate')) throw jsonError;
    // YAML in flow style opens with a brace too. Where neither reads, quoted keys show which was meant.
    try {
      return readYaml();
    } catch (yamlError) {
      throw /^\s*(?:\{\s*"|\/)/.test(text) ? jsonError : yamlError;
    }
  }
}
