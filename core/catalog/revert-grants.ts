import { allow, type Grant } from '../model/grant.ts';
import { arnIn, type Place } from '../model/place.ts';

interface Revertible {
  service: string;
  /** What the type's update handler calls, with the rights of Cloud Control's caller. */
  actions: string[];
  resource(physicalId: string): string;
}

const TAGGING = ['TagResource', 'UntagResource'];

/** The types that the repair role may revert. None of these actions deletes a resource, runs code or passes a role. */
const REVERTIBLE = new Map<string, Revertible>([
  [
    'AWS::CloudWatch::Alarm',
    { service: 'cloudwatch', actions: ['PutMetricAlarm', ...TAGGING], resource: (name) => `alarm:${name}` },
  ],
  [
    'AWS::Logs::LogGroup',
    { service: 'logs', actions: ['PutRetentionPolicy', ...TAGGING], resource: (name) => `log-group:${name}` },
  ],
  [
    'AWS::SNS::Topic',
    { service: 'sns', actions: ['SetTopicAttributes', ...TAGGING], resource: (arn) => arn.replace(/.*:/, '') },
  ],
  [
    'AWS::SQS::Queue',
    {
      service: 'sqs',
      actions: ['SetQueueAttributes', 'TagQueue', 'UntagQueue'],
      resource: (url) => url.replace(/.*\//, ''),
    },
  ],
]);

/** Cloud Control's actions take no resource. The handler's own actions are what confine a request. */
const CLOUD_CONTROL = allow(['cloudformation:UpdateResource', 'cloudformation:GetResourceRequestStatus'], ['*']);

function handlerGrant({ service, actions, resource }: Revertible, physicalId: string, place: Place): Grant {
  const arn = arnIn(place, service, resource(physicalId));
  // CloudWatch Logs checks some actions against the group's ARN, and others against that of its streams.
  const arns = service === 'logs' && physicalId !== '*' ? [arn, `${arn}:*`] : [arn];
  return allow(
    actions.map((action) => `${service}:${action}`),
    arns,
  );
}

/** What a session needs to revert this one resource. Undefined for a type that the repair role may not revert. */
export function revertGrants(type: string, physicalId: string, place: Place): Grant[] | undefined {
  const revertible = REVERTIBLE.get(type);
  return revertible && [CLOUD_CONTROL, handlerGrant(revertible, physicalId, place)];
}

export const allRevertGrants = (place: Place): Grant[] => [
  CLOUD_CONTROL,
  ...[...REVERTIBLE.values()].map((revertible) => handlerGrant(revertible, '*', place)),
];
