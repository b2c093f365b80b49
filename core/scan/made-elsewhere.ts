import { isRecreatableByName, unsupportedProperties } from '../catalog/remedies.ts';
import { safeTextOf } from '../model/errors.ts';
import { someOf } from '../model/phrases.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import type { Presence } from '../model/ports/prober.ts';
import type { Blueprint } from '../model/ports/remedies.ts';
import { blueprintsOf } from '../plans/tickets/blueprints.ts';
import { attachmentsOf } from '../plans/tickets/recreation.ts';
import type { InventoryResource } from '../records/inventory.ts';
import { loadDeployed } from '../stacks/deployed.ts';
import { isResolved } from '../template/unresolved.ts';
import { type Outcome, unconfirmed } from './judge.ts';
import { isSameResource } from './ownership.ts';
import type { StackContents } from './read-stack.ts';

const isSettable = (blueprint: Blueprint) =>
  isResolved(blueprint.properties) && unsupportedProperties(blueprint).length === 0;

/**
 * A repair's tag shows who began a resource, and only its journal shows that it finished. Where the journal is in
 * another store, as a laptop's is for the hub, the settings are read instead. Undefined if nothing is amiss.
 */
export async function faultOfRepairElsewhere(
  { logicalId, type, seen }: InventoryResource,
  presence: Presence,
  contents: StackContents,
  cloud: Cloud,
): Promise<Outcome | undefined> {
  if (presence.state !== 'present' || !presence.recreatedBy) return undefined;
  if (!isRecreatableByName(type) || isSameResource(seen, presence)) return undefined;
  const madeElsewhere = 'A repair that is recorded elsewhere made it again';
  try {
    if ((await contents.operations()).some(({ id }) => id === presence.recreatedBy)) return undefined;
    const deployed = await loadDeployed(contents.node.stack, cloud);
    const blueprints = blueprintsOf(deployed);
    const settable = (name: string) => [blueprints.get(name) ?? []].flat().filter(isSettable);
    const [host] = settable(logicalId);
    const attachments = attachmentsOf(logicalId, blueprints, deployed).flatMap((name) =>
      settable(name).map((attachment) => ({ ...attachment, name })),
    );
    const lacking = host ? await cloud.settingsLacking({ ...host, attachments }) : [];
    if (lacking.length === 0) return undefined;
    return { kind: 'finding', verdict: 'unfinished', evidence: `${madeElsewhere}, and it lacks ${someOf(lacking)}.` };
  } catch (error) {
    return unconfirmed('ambiguous', `${madeElsewhere}, and its settings could not be read: ${safeTextOf(error)}`);
  }
}
