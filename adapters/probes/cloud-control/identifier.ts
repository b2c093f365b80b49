import { identifierPartsOf } from '../../../core/catalog/identifier-parts.ts';
import type { Place } from '../../../core/model/place.ts';
import type { ProbeTarget } from '../../../core/model/ports/prober.ts';

type Resource = Pick<ProbeTarget, 'type' | 'physicalId' | 'properties'>;
type Parts = (resource: Resource, place: Place) => unknown[];

/** Where the identifier is not simply the physical id and some properties, in the order that the specification gives. */
const IRREGULAR = new Map<string, Parts>([
  [
    'AWS::ApplicationAutoScaling::ScalingPolicy',
    // A scalable target's id is `resource|dimension|namespace`.
    ({ physicalId, properties: { ScalableDimension, ScalingTargetId } }) => [
      physicalId.split('|')[0],
      physicalId.split('|')[1] ?? ScalableDimension ?? String(ScalingTargetId).split('|')[1],
    ],
  ],
  ['AWS::Batch::JobDefinition', ({ physicalId }) => [/job-definition\/([^:]+)/.exec(physicalId)?.[1] ?? physicalId]],
  // ECR keeps a prefix without the final slash that the physical id can have.
  ['AWS::ECR::RepositoryCreationTemplate', ({ physicalId }) => [physicalId.replace(/\/$/, '')]],
  [
    'AWS::ECS::Service',
    ({ physicalId, properties }) => [physicalId, /service\/(.+)\//.exec(physicalId)?.[1] ?? properties.Cluster],
  ],
  [
    'AWS::Events::Rule',
    ({ physicalId }, { partition, region, account }) => {
      const path = physicalId.replace(/^arn:.*:event-bus\//, '').replace(/^default\|/, '');
      return [
        path.startsWith('arn:') ? path : `arn:${partition}:events:${region}:${account}:rule/${path.replace('|', '/')}`,
      ];
    },
  ],
]);

/** The identifier that Cloud Control takes, for any published type. Undefined when a part of it is not known. */
export function cloudControlIdentifier(resource: Resource, place: Place): string | undefined {
  const parts = (IRREGULAR.get(resource.type) ?? regularParts)(resource, place);
  const isKnown = (part: unknown) => typeof part === 'number' || (typeof part === 'string' && part !== '');
  return parts.length > 0 && parts.every(isKnown) ? parts.join('|') : undefined;
}

function regularParts({ type, physicalId, properties }: Resource): unknown[] {
  const parts = identifierPartsOf(type) ?? [];
  const isWholeAlready = parts.length > 1 && physicalId.split('|').length === parts.length;
  if (isWholeAlready) return [physicalId];
  return parts.map(({ name, isPhysicalId }) => (isPhysicalId ? physicalId : properties[name]));
}
