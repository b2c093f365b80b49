import type { DBCluster, DBInstance, Tag } from '@aws-sdk/client-rds';
import {
  DescribeDBClusterParameterGroupsCommand,
  DescribeDBSubnetGroupsCommand,
  paginateDescribeDBClusters,
  paginateDescribeDBInstances,
  paginateDescribeDBParameterGroups,
  RDSClient,
} from '@aws-sdk/client-rds';
import { isAfter } from '../../core/stacks/written.ts';
import { isAwsError } from '../aws/errors.ts';
import { allOf, firstOf } from '../aws/paging.ts';
import type { ProbeAnswer } from './runner/answer.ts';
import { ambiguous, answers, gone, present, presentIf, secondCall, unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import type { DeclaredProbe } from './runner/declaration.ts';
import { defineService } from './runner/declaration.ts';
import { isTaggedFor } from './runner/ownership.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

interface Database {
  name?: string;
  /** Survives a rename. */
  uniqueId?: string;
  /** Survives a rename too. */
  created?: Date;
  status?: string;
  tags?: Tag[];
}

const fromInstance = (it: DBInstance): Database => ({
  name: it.DBInstanceIdentifier?.toLowerCase(),
  uniqueId: it.DbiResourceId,
  created: it.InstanceCreateTime,
  status: it.DBInstanceStatus,
  tags: it.TagList,
});

const fromCluster = (it: DBCluster): Database => ({
  name: it.DBClusterIdentifier?.toLowerCase(),
  uniqueId: it.DbClusterResourceId,
  created: it.ClusterCreateTime,
  status: it.Status,
  tags: it.TagList,
});

const judge = ({ status, uniqueId, created }: Database) =>
  unlessState(status, ['deleting'], present({ uniqueId, created }));

/** Undefined where nothing tells. One that was never read before has only CloudFormation's tags and its age to go by. */
function isTheSame({ uniqueId, tags, created }: Database, subject: ProbedResource): boolean | undefined {
  if (uniqueId && subject.uniqueId) return uniqueId === subject.uniqueId;
  const { written } = subject;
  // A database that was imported is older than its stack.
  const isTooOld = written?.wasCreation && isAfter(written.stackCreatedAt, created);
  return isTaggedFor(subject, tags) ?? (isTooOld || isAfter(created, written?.at) ? false : undefined);
}

/** A deletion under this name in the stack's lifetime rules out all that existed beside the deleted one. */
async function wasDeletedBeside(others: Database[], { deletedAt, written }: ProbedResource): Promise<boolean> {
  if (!written) return false;
  const at = Date.parse((await deletedAt()) ?? '');
  return at >= Date.parse(written.stackCreatedAt) && others.every(({ created }) => created && created.getTime() <= at);
}

/** A renamed database answers exactly like a deleted one, so every other database has to be ruled out. */
async function amongOthers(others: Database[], subject: ProbedResource, notFound: string): Promise<ProbeAnswer> {
  const live = others.filter((database) => database.status !== 'deleting');
  const same = live.find((database) => isTheSame(database, subject));
  if (same) {
    const isRenamed = same.name !== subject.id.toLowerCase();
    return { ...present({ uniqueId: same.uniqueId }), ...(isRenamed ? { renamedTo: same.name } : {}) };
  }
  const doubtful = live.filter((database) => isTheSame(database, subject) === undefined);
  if (doubtful.length === 0 || (await wasDeletedBeside(doubtful, subject))) {
    return gone(`answered ${notFound}, and no other database is this one under a new name`);
  }
  return ambiguous(`answered ${notFound}, but another database may be this one under a new name`);
}

function database<Page>(
  kind: 'DBInstance' | 'DBCluster',
  pagesOf: (aws: RDSClient, name?: string) => AsyncIterable<Page>,
  databasesOf: (page: Page) => Database[] | undefined,
): DeclaredProbe<RDSClient> {
  const call = `Describe${kind}s`;
  const notFound = `${kind}NotFoundFault`;
  const all = (aws: RDSClient) => allOf(pagesOf(aws), databasesOf);
  return {
    deletedBy: { [`Delete${kind}`]: `${kind}Identifier` },
    id: /^[a-z][a-z\d-]{0,62}$/i,
    call,
    async read(aws, subject) {
      const found = await firstOf(pagesOf(aws, subject.id), (page) => databasesOf(page)?.[0]).catch(
        (error: unknown) => {
          if (!isAwsError(error, notFound)) throw error;
        },
      );
      if (found) return judge(found);
      return amongOthers(await secondCall(`RDS ${call}`, subject.share(aws, all)), subject, notFound);
    },
    key: ({ id }) => id.toLowerCase(),
    list: listOf(
      call,
      (aws) => pagesOf(aws),
      (page) => databasesOf(page)?.map((each) => [each.name, judge(each)]),
    ),
  };
}

const group = { id: /^[\w. -]+$/ };

export const service = defineService<RDSClient>({
  client: RDSClient,
  eventSource: 'rds.amazonaws.com',
  probes: {
    'AWS::RDS::DBInstance': database(
      'DBInstance',
      (client, DBInstanceIdentifier) => paginateDescribeDBInstances({ client }, { DBInstanceIdentifier }),
      (page) => page.DBInstances?.map(fromInstance),
    ),
    'AWS::RDS::DBCluster': database(
      'DBCluster',
      (client, DBClusterIdentifier) => paginateDescribeDBClusters({ client }, { DBClusterIdentifier }),
      (page) => page.DBClusters?.map(fromCluster),
    ),
    'AWS::RDS::DBSubnetGroup': {
      ...group,
      deletedBy: { DeleteDBSubnetGroup: 'dBSubnetGroupName' },
      call: 'DescribeDBSubnetGroups',
      goneOn: ['DBSubnetGroupNotFoundFault'],
      read: (aws, { id }) => answers(aws.send(new DescribeDBSubnetGroupsCommand({ DBSubnetGroupName: id }))),
    },
    'AWS::RDS::DBParameterGroup': {
      ...group,
      deletedBy: { DeleteDBParameterGroup: 'dBParameterGroupName' },
      call: 'DescribeDBParameterGroups',
      goneOn: ['DBParameterGroupNotFoundFault'],
      async read(client, { id }) {
        const pages = paginateDescribeDBParameterGroups({ client }, { DBParameterGroupName: id });
        return presentIf(await firstOf(pages, (page) => page.DBParameterGroups?.[0]));
      },
    },
    'AWS::RDS::DBClusterParameterGroup': {
      ...group,
      deletedBy: { DeleteDBClusterParameterGroup: 'dBClusterParameterGroupName' },
      call: 'DescribeDBClusterParameterGroups',
      goneOn: ['DBParameterGroupNotFoundFault'],
      read: (aws, { id }) =>
        answers(aws.send(new DescribeDBClusterParameterGroupsCommand({ DBClusterParameterGroupName: id }))),
    },
  },
});
