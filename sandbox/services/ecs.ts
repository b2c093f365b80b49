import type { Task } from '@aws-sdk/client-ecs';
import { AwsError } from '../aws-error.ts';
import type { Resource } from '../resource-table.ts';
import { defineSwitch } from '../switches.ts';
import { defineState, type Region } from '../world.ts';
import { defineApi, pager, present } from './model/api.ts';
import { defineKind } from './model/kind.ts';
import { getOne, lister } from './model/reads.ts';
import { after, arnOf, byId, DAY, HOUR, nameIn, stateOf } from './model/values.ts';
import { nextVersion } from './model/versions.ts';

const oldServiceArns = defineSwitch({
  name: 'ecsServiceArnLacksCluster',
  about: "An ECS service's ARN has the old form, without the name of its cluster.",
  default: false,
});

const clusterName = (reference: unknown = 'default') => after('/', String(reference));

const clusters = defineKind('AWS::ECS::Cluster', {
  missing: 'ClusterNotFoundException',
  lingers: ['INACTIVE', HOUR],
  deletedBy: ['ecs:DeleteCluster', byId('Cluster')],
});

const services = defineKind('AWS::ECS::Service', {
  missing: 'ServiceNotFoundException',
  parent: [clusters, ({ Cluster }) => clusterName(Cluster)],
  physicalId(properties, naming) {
    const cluster = naming.region.world.switches.isOn(oldServiceArns) ? '' : `${clusterName(properties.Cluster)}/`;
    return naming.region.arn('ecs', `service/${cluster}${nameIn(properties, 'ServiceName', naming)}`);
  },
  lingers: ['INACTIVE', HOUR],
  deletedBy: [
    'ecs:DeleteService',
    ({ physicalId, properties }) => ({ Service: physicalId, Cluster: properties.Cluster }),
  ],
});

const taskDefinitions = defineKind('AWS::ECS::TaskDefinition', {
  missing: 'ClientException',
  notFound: () => 'Unable to describe task definition.',
  physicalId: (properties, naming) =>
    nextVersion(naming.region, naming.region.arn('ecs', `task-definition/${nameIn(properties, 'Family', naming)}`)),
  lingers: ['INACTIVE', 3650 * DAY],
  deletedBy: ['ecs:DeregisterTaskDefinition', byId('TaskDefinition')],
});

/** No container runs here, so a test says which tasks have stopped. ECS shows one for at least an hour. */
export const stoppedTasks = defineState((_: Region): (Task & { stoppedAt: Date })[] => []);

const recentTasks = (region: Region, cluster: string | undefined) =>
  stoppedTasks(region).filter(
    ({ clusterArn, stoppedAt }) =>
      clusterName(clusterArn) === clusterName(cluster) &&
      region.world.clock.now().getTime() - stoppedAt.getTime() < HOUR,
  );

/** Without a cluster's name, ECS looks in `default`. */
function servicesIn(region: Region, cluster: string | undefined): Resource[] {
  const found = services.under(region, clusterName(cluster));
  if (found.length === 0 && clusterName(cluster) !== 'default') clusters.need(region, clusterName(cluster));
  return found;
}

const missing = (arn: string) => ({ arn, reason: 'MISSING' });
const isActive = ({ softDeletion }: Resource) => !softDeletion;
const arnFor = (region: Region, noun: string, name: string) =>
  name.startsWith('arn:') ? name : region.arn('ecs', `${noun}/${name}`);
const definitionArn = (name: string | undefined, region: Region) => arnFor(region, 'task-definition', name ?? '');
const list = lister({ token: 'nextToken', limit: 'maxResults', size: 100 });

function limit(names: string[], most: number): void {
  if (names.length > most) throw new AwsError('InvalidParameterException', `At most ${most} can be described at once.`);
}

export const ecs = defineApi({
  name: 'ecs',
  sdk: () => import('@aws-sdk/client-ecs'),
  resource: ({ clusters: named, services: wanted }, region) =>
    named?.map((name: string) => arnFor(region, 'cluster', name)) ??
    wanted?.map((name: string) => arnFor(region, 'service', name)),
})({
  DescribeClusters({ clusters: named = ['default'] }, { region }) {
    limit(named, 100);
    const absent = named.filter((name) => !clusters.find(region, clusterName(name)));
    return {
      clusters: present(clusters, region, named.map(clusterName)).map((cluster) => ({
        clusterName: cluster.physicalId,
        clusterArn: arnOf(cluster),
        status: stateOf(cluster, 'ACTIVE'),
      })),
      failures: absent.map((name) => missing(arnFor(region, 'cluster', name))),
    };
  },
  ListClusters: list('clusterArns', (_, region) => clusters.all(region).filter(isActive), arnOf),
  DeleteCluster({ cluster }, { region }) {
    clusters.softDelete(region, clusters.need(region, clusterName(cluster)));
  },
  DescribeServices({ cluster, services: named = [] }, { region }) {
    limit(named, 10);
    const byName = new Map(servicesIn(region, cluster).map((service) => [service.properties.ServiceName, service]));
    return {
      services: named
        .flatMap((name) => byName.get(after('/', name)) ?? [])
        .map((service) => ({
          serviceArn: service.physicalId,
          serviceName: service.properties.ServiceName,
          clusterArn: arnFor(region, 'cluster', clusterName(cluster)),
          taskDefinition: service.properties.TaskDefinition,
          status: stateOf(service, 'ACTIVE'),
          createdAt: service.createdAt,
        })),
      failures: named
        .filter((name) => !byName.has(after('/', name)))
        .map((name) => missing(arnFor(region, 'service', name))),
    };
  },
  ListServices: list(
    'serviceArns',
    ({ cluster }, region) => servicesIn(region, cluster).filter(isActive),
    (one) => one.physicalId,
  ),
  ListTasks({ cluster, serviceName, desiredStatus, nextToken: token, maxResults }, call) {
    const found = recentTasks(call.region, cluster).filter(
      ({ group }) => desiredStatus === 'STOPPED' && (!serviceName || group === `service:${serviceName}`),
    );
    const [taskArns, nextToken] = pager(100)(call, found, [token, maxResults], ({ taskArn = '' }) => taskArn);
    return { taskArns, nextToken };
  },
  DescribeTasks({ cluster, tasks: named = [] }, { region }) {
    limit(named, 100);
    const tasks = recentTasks(region, cluster).filter(({ taskArn = '' }) => named.includes(taskArn));
    return { tasks, failures: named.filter((arn) => !tasks.some(({ taskArn }) => taskArn === arn)).map(missing) };
  },
  DescribeTaskDefinition: getOne(
    taskDefinitions,
    ({ taskDefinition }, region) => definitionArn(taskDefinition, region),
    (one) => ({
      taskDefinition: {
        taskDefinitionArn: one.physicalId,
        status: stateOf(one, 'ACTIVE' as const),
        registeredAt: one.createdAt,
      },
    }),
  ),
  ListTaskDefinitions: list(
    'taskDefinitionArns',
    ({ status = 'ACTIVE' }, region) => taskDefinitions.all(region).filter((one) => stateOf(one, 'ACTIVE') === status),
    (one) => one.physicalId,
  ),
  DeregisterTaskDefinition({ taskDefinition }, { region }) {
    taskDefinitions.softDelete(region, taskDefinitions.need(region, definitionArn(taskDefinition, region)));
  },
});
