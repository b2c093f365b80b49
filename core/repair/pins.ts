import { isNewAttribute } from '../catalog/types.ts';
import type { OperationItem } from '../model/operation.ts';
import { staysDeleted } from '../model/operation.ts';
import type { Pin } from '../plans/tickets/pins.ts';
import { pinReferences, usesIn } from '../plans/tickets/pins.ts';
import { schemaCache } from '../records/schemas.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import type { Reference } from '../template/references.ts';
import type { Step } from './step.ts';
import { withTrustedText } from './templates.ts';

/** In forensics, since a pin holds part of a property. */
const PINS_FILE = 'pins.json';

/**
 * Works out the pins of the operation's updates against the stack as it is, and saves them. Gives the items with
 * what uses them now, which for an operation that has rested may not be what its ticket saw.
 */
export async function savePins(step: Step, deployed: DeployedStack, items: OperationItem[]): Promise<OperationItem[]> {
  const byId = new Map(items.map((item) => [item.logicalId, item]));
  const isDead = (reference: Reference) => {
    const item = byId.get(reference.logicalId);
    return (
      item !== undefined && (staysDeleted(item) || (!!item.readers && isNewAttribute(item.resourceType, reference)))
    );
  };
  // A pin repeats the text around a reference, which must not be the text that has lost characters.
  const pinning = await pinReferences(await withTrustedText(step, deployed), isDead, {
    stacks: step.cloud.stacks,
    schemaOf: schemaCache(step),
  });
  await step.save(PINS_FILE, pinning.pins);
  const usesOf = usesIn(deployed, pinning);
  return items.map((item) =>
    staysDeleted(item) ? { ...item, facts: { ...item.facts, usedBy: usesOf(item.logicalId) } } : item,
  );
}

/** Undefined for an operation that version 0.1 began. */
export async function loadPins({ forensics, operation }: Step): Promise<Pin[] | undefined> {
  const text = await forensics.load(operation.id, PINS_FILE);
  return text === undefined ? undefined : JSON.parse(text);
}
