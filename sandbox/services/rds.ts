import { AwsError } from '../aws-error.ts';
import type { Properties, Resource } from '../resource-table.ts';
import type { Region } from '../world.ts';
import { defineApi } from './model/api.ts';
import { defineKind, type Kind, type KindDefinition } from './model/kind.ts';
import { lister } from './model/reads.ts';
import { tagList, tagsWithStack } from './model/tags.ts';
import { after, byId, HOUR, hex, nameIn, stateOf } from './model/values.ts';
import { fromSnapshot, keepOnDeletion, listKept, takeSnapshot } from './rds-backups.ts';

/** RDS keeps every name in lower case. */
const define = (name: string, member: string, definition?: KindDefinition) =>
  defineKind(`AWS::RDS::${name}`, {
    missing: `${name}NotFoundFault`,
    notFound: (id) => `${name} ${id} not found.`,
    physicalId: (properties, naming) => nameIn(properties, member, naming, 63).toLowerCase(),
    identifier: ({ physicalId }) => physicalId,
    deletedBy: [`rds:Delete${name}`, byId(member)],
    ...definition,
  });

const database = (noun: 'db' | 'cluster', arn: string, stableId: string): KindDefinition => ({
  attributes: ({ physicalId, attributes }, region) => ({
    [arn]: region.arn('rds', `${noun}:${physicalId}`),
    [stableId]: attributes[stableId] ?? `${noun}-${hex(26).toUpperCase()}`,
    'Endpoint.Address': `${physicalId}.c0a1b2c3.${region.name}.rds.amazonaws.com`,
    'Endpoint.Port': '3306',
  }),
  lingers: ['deleting', HOUR],
});

const instances = define('DBInstance', 'DBInstanceIdentifier', database('db', 'DBInstanceArn', 'DbiResourceId'));
const clusters = define('DBCluster', 'DBClusterIdentifier', database('cluster', 'DBClusterArn', 'DBClusterResourceId'));
const subnetGroups = define('DBSubnetGroup', 'DBSubnetGroupName');
const parameterGroups = define('DBParameterGroup', 'DBParameterGroupName');
const clusterParameterGroups = define('DBClusterParameterGroup', 'DBClusterParameterGroupName', {
  missing: 'DBParameterGroupNotFoundFault',
});

const idIn = (member: string) => (input: Properties) => after(':', input[member]).toLowerCase();
const stableIdOf = ({ attributes }: Resource) => attributes.DbiResourceId ?? attributes.DBClusterResourceId;

function select(kind: Kind, member: string) {
  return (input: Properties, region: Region): readonly Resource[] => {
    if (input[member]) return [kind.need(region, idIn(member)(input))];
    const { Name, Values } = input.Filters?.[0] ?? {};
    const matches = (value: string) =>
      Name.endsWith('resource-id')
        ? kind.where(region, stableIdOf, value)
        : (kind.find(region, after(':', value).toLowerCase()) ?? []);
    return Values?.flatMap(matches) ?? kind.all(region);
  };
}

/** A renamed database keeps its resource id and its tags, while its stack keeps the old name. */
function rename(kind: Kind, region: Region, member: string, input: Properties): undefined {
  const old = kind.need(region, idIn(member)(input));
  const physicalId = input[`New${member}`]?.toLowerCase();
  if (!physicalId) return;
  if (kind.find(region, physicalId))
    throw new AwsError(`${after('::', kind.type)}AlreadyExistsFault`, `${physicalId} exists.`);
  region.resources.remove(kind.type, old.physicalId);
  kind.change(region, { ...old, physicalId }, { [member]: physicalId });
}

function remove(kind: Kind, region: Region, member: string, input: Properties): undefined {
  const database = kind.need(region, idIn(member)(input));
  keepOnDeletion(region, database, input);
  kind.delete(region, database);
}

const list = lister({ token: 'Marker', limit: 'MaxRecords', size: 100 });
const NOUNS: Record<string, string> = {
  DBInstanceIdentifier: 'db',
  DBClusterIdentifier: 'cluster',
  DBSubnetGroupName: 'subgrp',
  DBParameterGroupName: 'pg',
  DBClusterParameterGroupName: 'cluster-pg',
};

export const rds = defineApi({
  name: 'rds',
  sdk: () => import('@aws-sdk/client-rds'),
  resource: (input, region) => {
    const member = Object.keys(NOUNS).find((name) => input[name]);
    return member && region.arn('rds', `${NOUNS[member]}:${idIn(member)(input)}`);
  },
})({
  DescribeDBInstances: list('DBInstances', select(instances, 'DBInstanceIdentifier'), (instance) => ({
    DBInstanceIdentifier: instance.physicalId,
    DBInstanceArn: instance.attributes.DBInstanceArn,
    DbiResourceId: stableIdOf(instance),
    DBInstanceStatus: stateOf(instance, 'available'),
    InstanceCreateTime: instance.createdAt,
    TagList: tagList(tagsWithStack(instance)),
  })),
  DescribeDBClusters: list('DBClusters', select(clusters, 'DBClusterIdentifier'), (cluster) => ({
    DBClusterIdentifier: cluster.physicalId,
    DBClusterArn: cluster.attributes.DBClusterArn,
    DbClusterResourceId: stableIdOf(cluster),
    Status: stateOf(cluster, 'available'),
    ClusterCreateTime: cluster.createdAt,
    TagList: tagList(tagsWithStack(cluster)),
  })),
  DescribeDBSubnetGroups: list('DBSubnetGroups', select(subnetGroups, 'DBSubnetGroupName'), (group) => ({
    DBSubnetGroupName: group.physicalId,
  })),
  DescribeDBParameterGroups: list('DBParameterGroups', select(parameterGroups, 'DBParameterGroupName'), (group) => ({
    DBParameterGroupName: group.physicalId,
  })),
  DescribeDBClusterParameterGroups: list(
    'DBClusterParameterGroups',
    select(clusterParameterGroups, 'DBClusterParameterGroupName'),
    (group) => ({ DBClusterParameterGroupName: group.physicalId }),
  ),
  ModifyDBInstance: (input, { region }) => rename(instances, region, 'DBInstanceIdentifier', input),
  ModifyDBCluster: (input, { region }) => rename(clusters, region, 'DBClusterIdentifier', input),
  DeleteDBInstance: (input, { region }) => remove(instances, region, 'DBInstanceIdentifier', input),
  DeleteDBCluster: (input, { region }) => remove(clusters, region, 'DBClusterIdentifier', input),
  CreateDBSnapshot: (input, { region }) => ({
    DBSnapshot: takeSnapshot(
      region,
      instances.need(region, idIn('DBInstanceIdentifier')(input)),
      input.DBSnapshotIdentifier,
    ),
  }),
  CreateDBClusterSnapshot(input, { region }) {
    const cluster = clusters.need(region, idIn('DBClusterIdentifier')(input));
    return { DBClusterSnapshot: takeSnapshot(region, cluster, input.DBClusterSnapshotIdentifier) };
  },
  RestoreDBInstanceFromDBSnapshot(
    { DBSnapshotIdentifier, VpcSecurityGroupIds: VPCSecurityGroups, ...given },
    { region },
  ) {
    if (instances.find(region, given.DBInstanceIdentifier?.toLowerCase())) {
      throw new AwsError('DBInstanceAlreadyExistsFault', 'DB instance already exists');
    }
    instances.create(region, {
      ...fromSnapshot(region, 'DBInstance', DBSnapshotIdentifier),
      ...given,
      VPCSecurityGroups,
    });
    return {};
  },
  RestoreDBClusterFromSnapshot({ SnapshotIdentifier, ...given }, { region }) {
    if (clusters.find(region, given.DBClusterIdentifier?.toLowerCase())) {
      throw new AwsError('DBClusterAlreadyExistsFault', 'DB cluster already exists');
    }
    clusters.create(region, { ...fromSnapshot(region, 'DBCluster', SnapshotIdentifier), ...given });
    return {};
  },
  DescribeDBSnapshots: listKept('DBInstance', 'Snapshots', 'DBSnapshots'),
  DescribeDBClusterSnapshots: listKept('DBCluster', 'Snapshots'),
  DescribeDBInstanceAutomatedBackups: listKept('DBInstance', 'AutomatedBackups'),
  DescribeDBClusterAutomatedBackups: listKept('DBCluster', 'AutomatedBackups'),
});
