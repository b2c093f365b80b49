import { hasCode } from '../../model/errors.ts';
import { keyOfGroup, showGroup } from './groups.ts';
import type { NotifierPorts } from './ports.ts';
import type { Group } from './records.ts';
import { type Hint, tellStack } from './tell-stack.ts';

/** Brings every message that these hints concern up to date, a shared one once. Gives each failed hint's error. */
export async function notify(hints: Hint[], ports: NotifierPorts): Promise<Map<Hint, unknown>> {
  const failures = new Map<Hint, unknown>();
  const touched = new Map<string, { group: Group; hints: Hint[] }>();
  for (const hint of hints) {
    try {
      for (const group of await tellStack(hint, ports)) {
        const key = keyOfGroup(group);
        touched.set(key, { group, hints: [...(touched.get(key)?.hints ?? []), hint] });
      }
    } catch (error) {
      // Scans report a damaged record. No retry mends it, and every retry holds up the queue.
      if (hasCode(error, 'DamagedRecord')) ports.warn(error);
      else failures.set(hint, error);
    }
  }
  for (const { group, hints: concerned } of touched.values()) {
    await showGroup(group, ports).catch((error: unknown) => {
      for (const hint of concerned) failures.set(hint, error);
    });
  }
  return failures;
}
