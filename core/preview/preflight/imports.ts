import { deriveAttribute } from '../../catalog/types.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { createResolver } from '../../template/resolve.ts';

/** The exports that a template is sure to import. */
export function importsOf({ template, stack, resources }: DeployedStack): Set<string> {
  const names = new Set<string>();
  const exports = Object.assign(new Map<string, string>(), { get: (name: string) => void names.add(name) });
  const resolver = createResolver(template, { stack, resources, exports }, deriveAttribute);
  const isOn = (condition: unknown) => typeof condition !== 'string' || resolver.isTrue(condition) === true;
  for (const { Condition, Properties } of Object.values(template.Resources)) {
    if (isOn(Condition)) resolver.resolve(Properties);
  }
  for (const { Condition, Value } of Object.values(template.Outputs)) if (isOn(Condition)) resolver.resolve(Value);
  return names;
}
