import {
  DescribeListenersCommand,
  DescribeLoadBalancersCommand,
  DescribeRulesCommand,
  DescribeTargetGroupsCommand,
  ElasticLoadBalancingV2Client,
  paginateDescribeLoadBalancers,
  paginateDescribeTargetGroups,
} from '@aws-sdk/client-elastic-load-balancing-v2';
import { answers } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { arnOf, defineService } from './runner/declaration.ts';

const PageSize = 400;

// One missing ARN fails a call that names several, so bulk reads name none.
function byArn(call: string, resource: RegExp) {
  const id = arnOf('elasticloadbalancing', resource);
  return { call, id, idIsNeverReissued: true };
}

export const service = defineService<ElasticLoadBalancingV2Client>({
  client: ElasticLoadBalancingV2Client,
  eventSource: 'elasticloadbalancing.amazonaws.com',
  probes: {
    'AWS::ElasticLoadBalancingV2::LoadBalancer': {
      ...byArn('DescribeLoadBalancers', /loadbalancer\/\S+/),
      deletedBy: { DeleteLoadBalancer: 'loadBalancerArn' },
      goneOn: ['LoadBalancerNotFoundException'],
      read: (aws, { id }) => answers(aws.send(new DescribeLoadBalancersCommand({ LoadBalancerArns: [id] }))),
      list: listOf(
        'DescribeLoadBalancers',
        (client) => paginateDescribeLoadBalancers({ client }, { PageSize }),
        (page) => page.LoadBalancers?.map((balancer) => balancer.LoadBalancerArn),
      ),
    },
    'AWS::ElasticLoadBalancingV2::TargetGroup': {
      ...byArn('DescribeTargetGroups', /targetgroup\/\S+/),
      deletedBy: { DeleteTargetGroup: 'targetGroupArn' },
      goneOn: ['TargetGroupNotFoundException'],
      read: (aws, { id }) => answers(aws.send(new DescribeTargetGroupsCommand({ TargetGroupArns: [id] }))),
      list: listOf(
        'DescribeTargetGroups',
        (client) => paginateDescribeTargetGroups({ client }, { PageSize }),
        (page) => page.TargetGroups?.map((group) => group.TargetGroupArn),
      ),
    },
    'AWS::ElasticLoadBalancingV2::Listener': {
      ...byArn('DescribeListeners', /listener\/\S+/),
      deletedBy: { DeleteListener: 'listenerArn' },
      goneOn: ['ListenerNotFoundException', 'LoadBalancerNotFoundException'],
      read: (aws, { id }) => answers(aws.send(new DescribeListenersCommand({ ListenerArns: [id] }))),
    },
    'AWS::ElasticLoadBalancingV2::ListenerRule': {
      ...byArn('DescribeRules', /listener-rule\/\S+/),
      deletedBy: { DeleteRule: 'ruleArn' },
      goneOn: ['RuleNotFoundException', 'ListenerNotFoundException'],
      read: (aws, { id }) => answers(aws.send(new DescribeRulesCommand({ RuleArns: [id] }))),
      parent: ({ id }) => id.replace(':listener-rule/', ':listener/').replace(/\/[^/]+$/, ''),
      batch: {
        call: 'DescribeRules',
        size: PageSize,
        async read(aws, _keys, ListenerArn) {
          const { Rules = [] } = await aws.send(new DescribeRulesCommand({ ListenerArn, PageSize }));
          return Rules.map((rule) => rule.RuleArn);
        },
      },
    },
  },
});
