import type { DeployedStack } from '../../stacks/deployed.ts';
import { editsBetween, type Moves, type Sides } from './edits.ts';
import type { DiffReport } from './report.ts';

export function outputIn({ template, resolver }: DeployedStack, key: string) {
  const output = template.Outputs[key];
  const isOff = typeof output?.Condition === 'string' && resolver.isTrue(output.Condition) === false;
  return output && !isOff ? { Value: output.Value, Export: output.Export } : undefined;
}

/** Keys only: an Output's value has no property name to tell whether it is a secret. */
export function changedOutputs(sides: Sides, moves: Moves): DiffReport['outputs'] {
  const keys = new Set([sides.before, sides.after].flatMap(({ template }) => Object.keys(template.Outputs)));
  return [...keys].flatMap((key): DiffReport['outputs'] => {
    const [old, next] = [outputIn(sides.before, key), outputIn(sides.after, key)];
    if (!old || !next) return old === next ? [] : [{ key, action: next ? 'add' : 'remove' }];
    const { edits } = editsBetween(old, next, sides, moves);
    return edits.length === 0 ? [] : [{ key, action: edits.some((edit) => edit.isCertain) ? 'update' : 'may-update' }];
  });
}
