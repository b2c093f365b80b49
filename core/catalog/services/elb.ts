import { ID_AS_ARN, type Types } from '../description.ts';

export const holdNoData = `
  AWS::ElasticLoadBalancing::LoadBalancer
  AWS::ElasticLoadBalancingV2::(Listener|ListenerCertificate|ListenerRule|LoadBalancer|TargetGroup)`;
export const haveUrl = 'AWS::ElasticLoadBalancing::LoadBalancer AWS::ElasticLoadBalancingV2::LoadBalancer';
export const carryIdentity = 'AWS::ElasticLoadBalancing::LoadBalancer AWS::ElasticLoadBalancingV2::LoadBalancer';

export const types = {
  'AWS::ElasticLoadBalancingV2::Listener': {
    idInArn: /^elasticloadbalancing:listener\/(?:app|net|gwy)\/[\w-]+\/\w+\/\w+$/,
    attributes: { ListenerArn: ID_AS_ARN },
  },
  'AWS::ElasticLoadBalancingV2::LoadBalancer': {
    attributes: { LoadBalancerArn: ID_AS_ARN, LoadBalancerFullName: /:loadbalancer\/(.+)$/ },
  },
  'AWS::ElasticLoadBalancingV2::TargetGroup': {
    attributes: { TargetGroupArn: ID_AS_ARN, TargetGroupFullName: /:(targetgroup\/.+)$/ },
  },
} satisfies Types;
