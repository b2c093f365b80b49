import { whyUnprobeable } from '../catalog/unprobeable.ts';
import { groupBy } from '../model/group-by.ts';
import { type Fields, isFields, listOf, own } from '../model/values.ts';
import { type DeployedStack, isTracked } from '../stacks/deployed.ts';
import { valuesAt } from '../template/paths.ts';
import { referencesIn } from '../template/references.ts';
import { UNRESOLVED } from '../template/unresolved.ts';
import { ATTACHMENTS, affectsOthers, MANAGERS, POLICY_STATEMENTS } from './attachments.ts';
import type { Surroundings } from './compare/comparison.ts';
import { comesFromSecret } from './secrecy.ts';

/** What one resource does to another: it adds an entry to a list of it, or has a service set a path. */
export interface Effect {
  /** The other resource, by `nameIn`. Undefined where the template does not tell which it is. */
  owner?: string;
  /** Only resources whose type begins so are meant. */
  ownerType: string;
  path: string;
  entry?: unknown;
}

export type Effects = Pick<Surroundings, 'attached' | 'perhapsAttached' | 'managed'>;

/** Templates name one resource by its ARN, its URL or its name, and autoscaling by `table/NAME` and the like. */
const nameIn = (id: string): string =>
  id
    .replace(/\/index\/.*/, '')
    .replace(/^(arn:.*:)?function:([^:]+):/, '$2 ')
    .replace(/.*[/:]/, '');

/** A role and a user can have one name, and so can a queue and a topic. */
function ownerTypeOf(type: string, ownerProperty: string): string {
  const service = `${type.split('::', 2).join('::')}::`;
  return service === 'AWS::IAM::' ? service + ownerProperty.replace(/(s|Name)$/, '') : service;
}

/** What the resources of a stack do to others. From another stack, a policy that may hold a secret goes by name alone. */
export function effectsIn(deployed: DeployedStack, { isForeign = false } = {}): Effect[] {
  const { template, resolver, resources } = deployed;
  const physicalIds = new Map(resources.map(({ logicalId, physicalId }) => [logicalId, physicalId]));

  function ownersAt(logicalId: string, properties: Fields, path: string): (string | undefined)[] {
    const steps = path.split('.');
    const written = own(template.Resources[logicalId]?.Properties, steps[0] ?? '');
    const values = valuesAt(properties, steps).flatMap(listOf);
    return values.flatMap((value) => {
      if (typeof value === 'string') return nameIn(value);
      // An attribute that is not read still says whose it is.
      const referenced = referencesIn(written).flatMap((reference) => {
        const id = physicalIds.get(reference.logicalId);
        const isOpaque = whyUnprobeable(template.Resources[reference.logicalId]?.Type ?? '') === 'custom';
        return id === undefined || isOpaque || reference.attribute?.startsWith('Outputs.') ? [] : nameIn(id);
      });
      return referenced.length > 0 ? referenced : [undefined];
    });
  }

  return resources
    .filter((resource) => affectsOthers(resource.type) && (resource.physicalId === undefined || isTracked(resource)))
    .flatMap(({ logicalId, type, physicalId = '' }): Effect[] => {
      const properties = resolver.propertiesOf(logicalId);
      const [list = '', owners = [], entriesOf] = ATTACHMENTS.get(type) ?? [];
      const isPrivate = isForeign && comesFromSecret(template.Resources[logicalId]?.Properties, deployed);
      const entries = listOf(entriesOf?.({ physicalId, properties })).map((entry) => {
        // A whole policy that Cloud Control reads is compared as the resource that declares it.
        if (
          list === POLICY_STATEMENTS &&
          type.endsWith('Policy') &&
          !type.includes('EventBus') &&
          !whyUnprobeable(type)
        ) {
          return { Statement: {} };
        }
        return isPrivate && isFields(entry) && 'PolicyDocument' in entry
          ? { ...entry, PolicyDocument: UNRESOLVED }
          : entry;
      });
      const attached = owners.flatMap((name) =>
        ownersAt(logicalId, properties, name).flatMap((owner) =>
          entries.map((entry) => ({ owner, ownerType: ownerTypeOf(type, name), path: list, entry })),
        ),
      );
      const managed = MANAGERS.filter(([manager]) => manager === type).flatMap(([, paths, pathsSet]) =>
        paths
          .flatMap((path) => ownersAt(logicalId, properties, path))
          .flatMap((owner) => (owner ? pathsSet(properties).map((path) => ({ owner, ownerType: '', path })) : [])),
      );
      return [...attached, ...managed];
    });
}

/** Looks up what is done to one resource. */
export function effectsOn(effects: Effect[]): (resource: { type: string; physicalId: string }) => Effects {
  const byOwner = groupBy(effects, ({ owner = '' }) => owner);
  return ({ type, physicalId }) => {
    const [sure = [], unsure = []] = [nameIn(physicalId), ''].map((owner) =>
      byOwner.get(owner)?.filter(({ ownerType }) => type.startsWith(ownerType)),
    );
    const managed = sure.filter(({ entry }) => entry === undefined).map(({ path }) => path);
    return { attached: listsOf(sure), perhapsAttached: listsOf(unsure), managed };
  };
}

function listsOf(effects: Effect[]): Record<string, unknown[]> {
  const byList = groupBy(
    effects.filter(({ entry }) => entry !== undefined),
    ({ path }) => path,
  );
  return Object.fromEntries([...byList].map(([list, ones]) => [list, ones.map(({ entry }) => entry)]));
}

/** Key ids by the names of the stack's aliases. */
export function keyAliasesIn({ resources, resolver }: DeployedStack): Record<string, string> {
  const aliases = resources.filter(({ type }) => type === 'AWS::KMS::Alias');
  const targets = aliases.map(({ logicalId, physicalId }) => [
    physicalId,
    resolver.propertiesOf(logicalId).TargetKeyId,
  ]);
  return Object.fromEntries(targets.filter(([, target]) => typeof target === 'string'));
}
