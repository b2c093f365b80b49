import { isFields } from '../../model/values.ts';
import { anyOf } from '../../model/word-list.ts';
import { fullNameOf, isUnder, type Position, shapeOf } from './position.ts';

// The registry calls every list ordered unless its schema says otherwise, and most schemas of sets do not say so.
// So a list is taken for a set unless its name tells of a sequence.
const ALWAYS_ORDERED = anyOf('Layers Commands? EntryPoint Args Arguments Stages CacheBehaviors KeySchema');
const USUALLY_ORDERED = anyOf(`
  \\w*Steps Functions \\w*Columns PartitionKeys SortKeys Processors Components PlacementStrategies \\w*NameServers
  \\w*DnsServers TerminationPolicies BootstrapActions RoutingRules CustomRules Activities PipelineActivities
  Transforms \\w*Order \\w*Sequence \\w*Priorities
`);

// Lists of settings, of which a service returns every one that it has.
const SETTINGS = /(Attributes|Settings|Parameters|Options|Properties|Configs?|Features)$/;
const SETTING_KEY = /^(Key|Name|\w+Name|\w+Key)$/;

/** Lists to which the service adds entries of its own, or that are filled from the other end, by any stack. */
const SHARED_LISTS = anyOf(`
  AWS::Cognito::UserPool.Schema
  AWS::EC2::Instance.(BlockDeviceMappings|Volumes|NetworkInterfaces)
  AWS::EC2::(Instance.NetworkInterfaces.\\*|NetworkInterface).PrivateIpAddresses
  AWS::EC2::VPNConnection.VpnTunnelOptionsSpecifications
  AWS::ElasticLoadBalancingV2::TargetGroup.Targets
  AWS::ElasticLoadBalancing::LoadBalancer.(Instances|Policies|Policies.\\*.Attributes)
  AWS::GuardDuty::Detector.Features(.\\*.AdditionalConfiguration)?
  AWS::IAM::ManagedPolicy.(Roles|Users|Groups)
  AWS::KinesisFirehose::DeliveryStream.\\S+.Processors.\\*.Parameters
  AWS::(RDS|DocDB|Neptune)::DBCluster.AvailabilityZones
`);

// An empty list mostly means "the default". For these it means "nobody" or "nothing".
const GRANTS = anyOf('SecurityGroupIngress Policies ManagedPolicyArns Layers Subscription \\w*Principals');

export function isOrdered(at: Position): boolean {
  if (at.within) return at.within === 'ordered-document';
  if (at.shape.at(-1) === '*') return true;
  if (ALWAYS_ORDERED.test(at.name)) return true;
  return USUALLY_ORDERED.test(at.name) && !at.around.schema.unordered.includes(shapeOf(at));
}

export const isStrictWhenEmpty = (at: Position): boolean =>
  at.within !== undefined || GRANTS.test(at.name) || at.around.watched?.includes(shapeOf(at)) === true;

export function isFilledByService(at: Position, declared: unknown[]): boolean {
  if (at.within) return false;
  const isSetting = (entry: unknown) =>
    isFields(entry) &&
    Object.keys(entry).some((key) => SETTING_KEY.test(key)) &&
    Object.keys(entry).some((key) => key.endsWith('Value'));
  if (SETTINGS.test(at.name) && declared.every(isSetting)) return true;
  // Nobody but the service can have added to a list that is fixed at creation.
  return SHARED_LISTS.test(fullNameOf(at)) || isUnder(at, at.around.schema.createOnly);
}
