import { memoized } from '../model/once.ts';
import { nameOfStack, placeOfStack, stackIdPrefix } from '../model/place.ts';
import type { Store } from '../model/ports/store.ts';
import { NESTED_STACK_TYPE } from '../model/stack.ts';
import { PATH_SEPARATOR } from '../stacks/tree.ts';
import type { Entry } from './collection.ts';
import { type Inventory, inventoryRecords } from './inventory.ts';

const FIRST_PAGE = 10;
// It sorts after every character of a stack's id.
const END = '~';

/**
 * For partitions that are keyed by stack id: a store whose lists jump over the records that cannot be of this stack,
 * or of one nested in it. A page can still hold others. `stack` is a name, a `Parent~Child` path or an id.
 *
 * An id is a place and then a name, so this needs no index. CloudFormation names a nested stack after its parent,
 * unless it cuts the name short or the stack was imported. The parent's inventory lists those.
 */
export function narrowedToStack(store: Store, stack: string | undefined): Store {
  if (!stack) return store;
  const [name = ''] = (stack.startsWith('arn:') ? nameOfStack(stack) : stack).split(PATH_SEPARATOR);

  /** What the wanted ids in one place start with, in order. */
  const rangesIn = memoized(async (base: string): Promise<string[]> => {
    const named = [`${base}${name}/`, `${base}${name}-`];
    const inventories = inventoryRecords(store, placeOfStack(base));
    const nested = new Set<string>();
    for await (const entry of inventories.all(named[0])) for (const id of childrenIn(entry)) nested.add(id);
    for (const id of nested) for (const child of childrenIn(await inventories.read(id))) nested.add(child);
    const strays = [...nested].map((id) => `${base}${nameOfStack(id)}/`);
    return [...named, ...strays.filter((stray) => !named.some((range) => stray.startsWith(range)))].sort();
  });
  const baseOf = (id: string) => stackIdPrefix(placeOfStack(id));

  async function onwardFrom(id: string): Promise<string> {
    const ranges = await rangesIn(baseOf(id));
    if (ranges.some((range) => id.startsWith(range) && id !== range + END)) return id;
    return ranges.find((range) => range > id) ?? baseOf(id) + END;
  }

  return {
    ...store,
    async list(partition, { prefix, after, limit } = {}) {
      const isInPlace = after?.startsWith(baseOf(after)) && !after.endsWith(END) && after.startsWith(prefix ?? '');
      const range =
        after && isInPlace ? (await rangesIn(baseOf(after))).find((one) => after.startsWith(one)) : undefined;
      const size = after === undefined ? Math.min(limit ?? FIRST_PAGE, FIRST_PAGE) : limit;
      const { items, next = range && range + END } = await store.list(partition, {
        prefix: range ?? prefix,
        after,
        limit: size,
      });
      return { items, next: next?.startsWith(baseOf(next)) ? await onwardFrom(next) : next };
    },
  };
}

function childrenIn(entry: Entry<Inventory> | undefined): string[] {
  const resources = entry?.kind === 'whole' ? entry.value.resources : [];
  return resources.flatMap(({ type, physicalId }) => (type === NESTED_STACK_TYPE && physicalId ? physicalId : []));
}
