import {
  DescribeClustersCommand,
  DescribeServicesCommand,
  DescribeTaskDefinitionCommand,
  ECSClient,
  type Failure,
  paginateListTaskDefinitions,
} from '@aws-sdk/client-ecs';
import { isAwsError } from '../aws/errors.ts';
import { firstOf } from '../aws/paging.ts';
import { ambiguous, gone, type ProbeAnswer, secondCall, unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { arnOf, defineService } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const CLUSTER = /^(?:arn:[\w-]+:ecs:[\w-]+:\d{12}:cluster\/)?([\w-]+)$/;

const judge = ({ status }: { status?: string }) =>
  unlessState(status, ['INACTIVE', 'DRAINING', 'DEPROVISIONING', 'DELETE_IN_PROGRESS']);

/** ECS reports a missing resource in a successful reply, beside other reasons that prove nothing. */
function judgeReply(found: { status?: string } | undefined, failures: Failure[] | undefined): ProbeAnswer {
  if (found) return judge(found);
  return failures?.[0]?.reason === 'MISSING' ? gone('reports it MISSING') : ambiguous('neither shows nor misses it');
}

/** Older ARNs lack the cluster, and the wrong cluster reports a live service as missing. */
function clusterOf({ id, optionalText }: ProbedResource): string {
  return /:service\/([\w-]+)\//.exec(id)?.[1] ?? optionalText('Cluster', CLUSTER) ?? 'default';
}

export const service = defineService<ECSClient>({
  client: ECSClient,
  eventSource: 'ecs.amazonaws.com',
  probes: {
    'AWS::ECS::Cluster': {
      deletedBy: { DeleteCluster: 'cluster' },
      id: CLUSTER,
      call: 'DescribeClusters',
      async read(aws, { id }) {
        const { clusters, failures } = await aws.send(new DescribeClustersCommand({ clusters: [id] }));
        return judgeReply(clusters?.[0], failures);
      },
      batch: {
        call: 'DescribeClusters',
        size: 100,
        async read(aws, keys) {
          const { clusters = [] } = await aws.send(new DescribeClustersCommand({ clusters: keys }));
          return clusters.map((cluster) => [cluster.clusterName, judge(cluster)]);
        },
      },
    },
    'AWS::ECS::Service': {
      needs: ['Cluster'],
      deletedBy: { DeleteService: 'service' },
      id: arnOf('ecs', /service\/(?:[\w-]+\/)?[\w-]+/),
      call: 'DescribeServices',
      goneOn: ['ClusterNotFoundException'],
      async read(aws, subject) {
        // By name: a service can move from the short form of ARN to the long one, and the stack keeps the old.
        const name = subject.id.slice(subject.id.lastIndexOf('/') + 1);
        const command = new DescribeServicesCommand({ cluster: clusterOf(subject), services: [name] });
        const { services, failures } = await aws.send(command);
        return judgeReply(services?.[0], failures);
      },
      parent: clusterOf,
      batch: {
        call: 'DescribeServices',
        size: 10,
        async read(aws, keys, cluster) {
          const { services = [] } = await aws.send(new DescribeServicesCommand({ cluster, services: keys }));
          return services.map((each) => [each.serviceArn, judge(each)]);
        },
      },
    },
    'AWS::ECS::TaskDefinition': {
      idIsNeverReissued: true,
      deletedBy: { DeregisterTaskDefinition: 'taskDefinition' },
      id: arnOf('ecs', /task-definition\/[\w-]+:\d+/),
      call: 'DescribeTaskDefinition',
      async read(client, { id }) {
        try {
          const { taskDefinition = {} } = await client.send(new DescribeTaskDefinitionCommand({ taskDefinition: id }));
          return judge(taskDefinition);
        } catch (error) {
          // One error stands for a deleted definition and for any other fault of the caller's.
          if (!isAwsError(error, 'ClientException')) throw error;
          const pages = paginateListTaskDefinitions({ client }, { familyPrefix: /\/([\w-]+):/.exec(id)?.[1] });
          const listed = firstOf(pages, (page) => page.taskDefinitionArns?.includes(id));
          if (await secondCall('ECS ListTaskDefinitions', listed)) throw error;
          return gone('answered ClientException, and ListTaskDefinitions does not show it');
        }
      },
      list: listOf(
        'ListTaskDefinitions',
        (client) => paginateListTaskDefinitions({ client }, { status: 'ACTIVE', sort: 'DESC' }),
        (page) => page.taskDefinitionArns,
      ),
    },
  },
});
