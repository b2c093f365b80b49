import { memoized } from '../../model/once.ts';
import type { StackReader } from '../../model/ports/stack-reader.ts';
import { isStable, lastChangedAt } from '../../model/stack.ts';

/** The plan, the scan and the notes each load a stack. They share the reads for as long as it is described the same. */
export function readingOnce(stacks: StackReader): StackReader {
  const readsOf = (stackId: string) => ({
    listResources: memoized(() => stacks.listResources(stackId)),
    getTemplate: memoized((stage: 'Original' | 'Processed') => stacks.getTemplate(stackId, stage)),
  });
  const known = new Map<string, { version: string } & ReturnType<typeof readsOf>>();

  /** After a failure, whoever asks next tries again. */
  function unlessFailed<T>(stackId: string, reply: Promise<T> | undefined): Promise<T> | undefined {
    reply?.catch(() => known.delete(stackId));
    return reply;
  }

  return {
    ...stacks,
    listStacks: () => stacks.listStacks().finally(() => known.clear()),
    async describeStack(nameOrId) {
      const stack = await stacks.describeStack(nameOrId);
      if (!stack) return stack;
      const version = `${stack.status} ${lastChangedAt(stack)}`;
      if (!isStable(stack.status)) known.delete(stack.id);
      else if (known.get(stack.id)?.version !== version) known.set(stack.id, { version, ...readsOf(stack.id) });
      return stack;
    },
    listResources: (id) => unlessFailed(id, known.get(id)?.listResources(id)) ?? stacks.listResources(id),
    getTemplate: (id, stage) => unlessFailed(id, known.get(id)?.getTemplate(stage)) ?? stacks.getTemplate(id, stage),
  };
}
