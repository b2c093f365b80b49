import { CloudFormation, type StackResource } from '@aws-sdk/client-cloudformation';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { paginateListObjectsV2, S3 } from '@aws-sdk/client-s3';
import { unlessError } from '../../adapters/aws/errors.ts';
import type { AwsSession } from '../../adapters/aws/session.ts';
import { awsStackReader } from '../../adapters/cloudformation/stack-reader.ts';
import { awsProber } from '../../adapters/probes/prober.ts';
import { nameOfStack } from '../../core/model/place.ts';
import type { Clock } from '../../core/model/ports/clock.ts';
import { shellCommand } from '../../core/model/shell.ts';
import { WAITING_DAYS } from './deletions.ts';
import { REHEARSAL_TAG, settledStatus } from './lab.ts';
import { poll } from './poll.ts';
import { Inconclusive, reasonOf } from './trial.ts';

const KEY = 'AWS::KMS::Key';

export interface Remains {
  /** What AWS deletes by itself, in time. */
  lingering: string[];
  /** What could not be deleted. */
  leftBehind: string[];
  retryCommand: string;
}

/** Without the same profile and region it would look elsewhere, and report that nothing is left. */
export function cleanCommand({ connection: { profile }, place }: AwsSession, prefix: string): string {
  const where = [...(profile ? ['--profile', profile] : []), '--region', place.region];
  return shellCommand('npm', 'run', 'rehearse', '--', ...where, '--clean', prefix);
}

/** The logical ids of those that their own service does not call gone for good. */
async function stillThere(session: AwsSession, resources: StackResource[]): Promise<string[]> {
  const targets = resources.map(({ ResourceType = '', PhysicalResourceId = '' }) => ({
    type: ResourceType,
    physicalId: PhysicalResourceId,
    properties: {},
  }));
  const presences = await awsProber(session).survey().check(targets);
  return resources.flatMap(({ LogicalResourceId = '', ResourceType }, index) => {
    const presence = presences[index];
    const isGone = presence?.state === 'gone' && (ResourceType === KEY || !presence.recoverableUntil);
    return isGone ? [] : [LogicalResourceId];
  });
}

/** CloudFormation cannot delete a bucket that holds anything. */
async function emptyBucket(session: AwsSession, Bucket: string): Promise<void> {
  const client = session.client(S3);
  const bucket = { Bucket, ExpectedBucketOwner: session.place.account };
  await unlessError('s3:DeleteObject', ['NoSuchBucket'], async () => {
    for await (const { Contents = [] } of paginateListObjectsV2({ client }, { ...bucket })) {
      for (const { Key } of Contents) await client.deleteObject({ ...bucket, Key });
    }
  });
}

/** They outlive their table. */
async function deleteBackups(session: AwsSession, TableName: string): Promise<void> {
  const dynamo = session.client(DynamoDB);
  const { BackupSummaries = [] } = await dynamo.listBackups({ TableName });
  for (const { BackupArn } of BackupSummaries) await dynamo.deleteBackup({ BackupArn });
}

/** Deletes the stacks that carry this rehearsal's prefix in both their name and their tag. */
export async function cleanUp(session: AwsSession, clock: Clock, prefix: string): Promise<Remains> {
  const cloudFormation = session.client(CloudFormation);
  const remains: Remains = { lingering: [], leftBehind: [], retryCommand: cleanCommand(session, prefix) };

  const resourcesOf = async (StackName: string) =>
    (await cloudFormation.describeStackResources({ StackName })).StackResources ?? [];

  /** CloudFormation may fail to delete what the rehearsal has deleted already, and then on what that needed. */
  async function deleteStack(StackName: string, RetainResources?: string[]): Promise<void> {
    await cloudFormation.deleteStack({ StackName, RetainResources });
    const stuck = await poll(clock, `the deletion of ${nameOfStack(StackName)}`, async () => {
      const status = await settledStatus(cloudFormation, clock, StackName);
      if (status !== 'DELETE_FAILED') return status === 'DELETE_COMPLETE' ? [] : undefined;
      const failed = (await resourcesOf(StackName)).filter(({ ResourceStatus }) => ResourceStatus === 'DELETE_FAILED');
      // The status can at first be that of the try before.
      return failed.some(({ LogicalResourceId = '' }) => !RetainResources?.includes(LogicalResourceId))
        ? failed
        : undefined;
    });
    if (stuck.length === 0) return;
    const alive = await stillThere(session, stuck);
    if (alive.length > 0) throw new Inconclusive(`CloudFormation could not delete ${alive.join(', ')}.`);
    await deleteStack(
      StackName,
      stuck.flatMap(({ LogicalResourceId }) => LogicalResourceId ?? []),
    );
  }

  async function remove(stackId: string): Promise<void> {
    await settledStatus(cloudFormation, clock, stackId);
    const resources = await resourcesOf(stackId);
    const keys = resources.filter(({ ResourceType }) => ResourceType === KEY);
    for (const { ResourceType, ResourceStatus, PhysicalResourceId: name } of resources) {
      const isMade = ResourceStatus !== 'CREATE_FAILED' && ResourceStatus !== 'DELETE_COMPLETE';
      if (ResourceType === 'AWS::S3::Bucket' && name && isMade) await emptyBucket(session, name);
    }
    for (const { ResourceType, PhysicalResourceId: name } of resources) {
      if (ResourceType === 'AWS::DynamoDB::Table' && name) await deleteBackups(session, name);
    }
    await deleteStack(stackId);
    for (const { PhysicalResourceId: id } of keys) {
      if (id) remains.lingering.push(`The KMS key ${id} awaits deletion for ${WAITING_DAYS} days.`);
    }
  }

  const failed = (what: string) => (error: unknown) => {
    remains.leftBehind.push(`${what}: ${reasonOf(error)}`);
    return [];
  };
  const stacks = await awsStackReader(session).listStacks().catch(failed('The stacks could not be listed'));
  const own = stacks.filter(({ name, tags }) => name.startsWith(`${prefix}-`) && tags[REHEARSAL_TAG] === prefix);
  // A nested stack goes with its root.
  const roots = own.filter(({ parentId }) => !parentId);
  await Promise.all(roots.map(({ id, name }) => remove(id).catch(failed(name))));
  return remains;
}
