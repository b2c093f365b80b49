import {
  DescribeLoadBalancersCommand,
  ElasticLoadBalancingClient,
  paginateDescribeLoadBalancers,
} from '@aws-sdk/client-elastic-load-balancing';
import { answers } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService } from './runner/declaration.ts';

export const service = defineService<ElasticLoadBalancingClient>({
  client: ElasticLoadBalancingClient,
  eventSource: 'elasticloadbalancing.amazonaws.com',
  probes: {
    'AWS::ElasticLoadBalancing::LoadBalancer': {
      deletedBy: { DeleteLoadBalancer: 'loadBalancerName' },
      id: /^[a-z\d-]+$/i,
      call: 'DescribeLoadBalancers',
      // The SDK's name for the wire code LoadBalancerNotFound.
      goneOn: ['AccessPointNotFoundException'],
      read: (aws, { id }) => answers(aws.send(new DescribeLoadBalancersCommand({ LoadBalancerNames: [id] }))),
      list: listOf(
        'DescribeLoadBalancers',
        (client) => paginateDescribeLoadBalancers({ client }, { PageSize: 400 }),
        (page) => page.LoadBalancerDescriptions?.map((balancer) => balancer.LoadBalancerName),
      ),
    },
  },
});
