import { arnIn } from '../../model/place.ts';
import { type AttributeSource, itsArn, itsName, type Types } from '../description.ts';

export const holdData = 'AWS::Events::Archive';
export const holdNoData = 'AWS::Events::(ApiDestination|EventBus|EventBusPolicy|Rule)';

/** A rule's id is `name` or `bus|name`, and its ARN names any bus but the default one. */
function ruleArn({ physicalId, place, property }: AttributeSource): string | undefined {
  const [, bus, name] = /^(?:([\w.-]+)\|)?([\w.-]+)$/.exec(physicalId) ?? [];
  if ((bus ?? property('EventBusName') ?? 'default') === 'default')
    return name && arnIn(place, 'events', `rule/${name}`);
  return bus && arnIn(place, 'events', `rule/${bus}/${name}`);
}

export const types = {
  'AWS::Events::EventBus': {
    arn: 'events:event-bus/',
    attributes: { Arn: itsArn, Name: itsName },
    cloudControl: {
      nameProperty: 'Name',
      rebuiltWith: ['Policy', 'KmsKeyIdentifier', 'EventSourceName', 'LogConfig'],
    },
  },
  'AWS::Events::Rule': {
    name: /([^|]+)$/,
    attributes: { Arn: ruleArn },
    cloudControl: { nameProperty: 'Name', identifier: 'Arn', setLater: ['Targets'] },
  },
} satisfies Types;
