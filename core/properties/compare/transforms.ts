import type { Expression } from 'jsonata';
import { memoized, once } from '../../model/once.ts';
import { type Fields, isFields, own } from '../../model/values.ts';
import { valuesAt } from '../../template/paths.ts';
import { isResolved } from '../../template/unresolved.ts';
import type { ReadForms, Surroundings } from './comparison.ts';

const loadTable = once(async () => (await import('./property-transforms.generated.ts')).PROPERTY_TRANSFORMS);
const loadCompiler = once(async () => memoized<string, Expression>((await import('jsonata')).default));

// CloudFormation takes each result for a regular expression too. Only those that were written as one are taken so here.
const WRITES_A_PATTERN = /"[^"]*(\[0-9|\[a-z|\.\*|\.\+)[^"]*"/i;
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** What a read may give for each declared value, by the `propertyTransform` of the type's registry schema. */
export async function readFormsOf(declared: Fields, { type, attached = {} }: Surroundings): Promise<ReadForms> {
  const forms: ReadForms = new Map();
  for (const [path, transform] of Object.entries((await loadTable())[type] ?? {})) {
    const steps = path.split('.');
    const name = steps.pop() ?? '';
    const blocks = [declared, attached].flatMap((model) => valuesAt(model, steps)).filter(isFields);
    for (const block of blocks) {
      const value = own(block, name);
      if (value === undefined || !isResolved(value)) continue;
      // Some schemas name the value from the top of the resource, and others from its own block.
      const input = JSON.parse(JSON.stringify({ ...declared, ...block }));
      const results = await Promise.all(transform.split(/\s*\$OR\s*/).map((one) => formOf(one, input, value)));
      forms.set(block, { ...forms.get(block), [name]: results.filter((form) => form !== undefined) });
    }
  }
  return forms;
}

/** Undefined where the expression does not apply to the value, which JSONata mostly says by failing. */
async function formOf(source: string, input: Fields, declared: unknown): Promise<unknown> {
  const compile = await loadCompiler();
  try {
    const result: unknown = await compile(source).evaluate(input);
    return typeof result === 'string' && WRITES_A_PATTERN.test(source) ? patternOf(result, String(declared)) : result;
  } catch {
    return undefined;
  }
}

function patternOf(result: string, declared: string): RegExp | undefined {
  const isPlain = /^[\w .:/@=,-]+$/.test(declared);
  // The template's text is no pattern, and must not become one that takes for ever to match.
  if (!isPlain && !result.includes(declared)) return undefined;
  const source = isPlain ? result : result.replaceAll(declared, () => escaped(declared));
  const pattern = new RegExp(`^(?:${source})$`);
  // "Any key's ARN" explains an alias, but must not excuse another key. Nor may `8.0.*` excuse 8.01.
  const isTooWide = pattern.test(declared) && (!result.includes(declared) || /^\d[\w.]*$/.test(declared));
  return isTooWide ? undefined : pattern;
}

/** Patterns for an ARN admit any account, while a bare name means this one. */
export function fitsPattern(pattern: RegExp, declared: unknown, live: unknown, { account }: Surroundings): boolean {
  if (typeof live !== 'string' || !pattern.test(live)) return false;
  const owner = /^arn:(?:[^:]*:){3}(\d{12}):/.exec(live)?.[1];
  return owner === undefined || owner === account || String(declared).includes(owner);
}
