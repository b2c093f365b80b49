import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AssemblyStack } from '../adapters/files/cloud-assembly.ts';
import { UnwedgeError } from '../core/model/errors.ts';
import { NESTED_STACK_TYPE, type StackParameter } from '../core/model/stack.ts';
import { own } from '../core/model/values.ts';
import { parseTemplateOf } from '../core/preview/preflight/preflight.ts';
import { PATH_SEPARATOR } from '../core/stacks/tree.ts';
import { parseTemplate } from '../core/template/parse.ts';
import { readTemplateFile } from './selection.ts';

/** A value can be a secret, so no error quotes one. */
export function parametersOf(pairs: string[] = []): StackParameter[] {
  const parameters = pairs.map((pair) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined || value === undefined) throw new UnwedgeError('BadInput', '--parameter takes KEY=VALUE.');
    return { key, value };
  });
  if (new Set(parameters.map(({ key }) => key)).size === parameters.length) return parameters;
  throw new UnwedgeError('BadInput', '--parameter gives one key twice.');
}

/** The parameters that this template declares. */
export function declaredIn(text: string, parameters: readonly StackParameter[]): StackParameter[] {
  const { Parameters } = parseTemplate(text);
  return parameters.filter(({ key }) => key in Parameters);
}

/** A parameter that only the stacks of another region declare is no mistake, and of no use here. */
export async function withoutThoseFor(
  elsewhere: AssemblyStack[],
  here: AssemblyStack[],
  given: StackParameter[],
): Promise<StackParameter[]> {
  if (given.length === 0 || elsewhere.length === 0) return given;
  async function declaredBy(stacks: AssemblyStack[]) {
    const texts = await Promise.all(stacks.map(({ templatePath }) => readTemplateFile(templatePath)));
    return new Set(texts.flatMap((text) => declaredIn(text, given)));
  }
  const [theirs, ours] = await Promise.all([declaredBy(elsewhere), declaredBy(here)]);
  return given.filter((parameter) => ours.has(parameter) || !theirs.has(parameter));
}

export const nestedIn = (root: string, templates: ReadonlyMap<string, string>): Map<string, string> =>
  new Map([...templates].filter(([path]) => path.startsWith(root + PATH_SEPARATOR)));

/** By `Parent~Child` path. The CDK names a nested stack's file in its Metadata, and an unpackaged template in place of the URL. */
export async function templatesOf(
  assembly: Pick<AssemblyStack, 'name' | 'templatePath'>[],
): Promise<Map<string, string>> {
  const templates = new Map<string, string>();
  async function read(stackPath: string, file: string, filesAbove: string[]): Promise<void> {
    const text = await readTemplateFile(file);
    templates.set(stackPath, text);
    for (const [logicalId, { Type, Metadata, Properties }] of Object.entries(
      parseTemplateOf(stackPath, text).Resources,
    )) {
      const asset = own(Metadata, 'aws:asset:path') ?? own(Properties, 'TemplateURL');
      if (Type !== NESTED_STACK_TYPE || typeof asset !== 'string') continue;
      const nested = join(dirname(file), asset);
      if (!existsSync(nested) || filesAbove.includes(nested)) continue;
      await read(stackPath + PATH_SEPARATOR + logicalId, nested, [...filesAbove, nested]);
    }
  }
  for (const { name, templatePath } of assembly) await read(name, templatePath, [templatePath]);
  return templates;
}

export function refuseTemplateBesideAssembly(template: string | undefined): void {
  if (template === undefined) return;
  throw new UnwedgeError('BadInput', 'A cloud assembly holds its own templates.', { cure: 'Leave out --template.' });
}
