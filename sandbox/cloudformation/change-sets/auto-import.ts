import type { Resource } from '../../resource-table.ts';
import type { Region } from '../../world.ts';
import type { Blueprint } from '../model.ts';
import { findStack } from '../stacks.ts';
import { member } from '../template/values.ts';
import { findLive } from '../types/live.ts';
import { typeSpec } from '../types/specs.ts';

/** The stack that still holds a resource. One that was retained keeps its tags and has none. */
export function holderOf(region: Region, { stack }: Resource) {
  const maker = findStack(region, stack?.stackId);
  const record = maker?.resources.get(stack?.logicalId ?? '');
  return record?.instance && record.status !== 'DELETE_SKIPPED' ? maker : undefined;
}

/** What `ImportExistingResources` takes, by the user guide: a static name, a retaining policy, and no other stack. */
export function importable(region: Region, { definition }: Blueprint): Resource | undefined {
  const [identifier = '', ...more] = typeSpec(definition.Type)?.primaryIdentifier ?? [];
  const name = member(definition.Properties, identifier);
  const isRetained = definition.DeletionPolicy === 'Retain' || definition.DeletionPolicy === 'RetainExceptOnCreate';
  const found = isRetained && more.length === 0 && typeof name === 'string' && findLive(region, definition.Type, name);
  return found && !holderOf(region, found) ? found : undefined;
}
