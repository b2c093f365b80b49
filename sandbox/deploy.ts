import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CloudFormationClient,
  CreateStackCommand,
  type CreateStackInput,
  DescribeStacksCommand,
  paginateDescribeStackEvents,
  paginateListStackResources,
  type Stack,
  UpdateStackCommand,
} from '@aws-sdk/client-cloudformation';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import type { Connection } from './start.ts';

export interface Deployed {
  stackId: string;
  status: string;
  outputs: Record<string, string>;
  /** By logical id. */
  physicalIds: Record<string, string>;
}

const MAX_BODY_BYTES = 51_200;
const POLL_MS = 20;

/** Makes the bucket too, if need be. */
export async function upload(connection: Connection, Bucket: string, Key: string, Body: Buffer): Promise<void> {
  const s3 = new S3Client(connection);
  await s3.send(new CreateBucketCommand({ Bucket })).catch((error: Error) => {
    if (error.name !== 'BucketAlreadyOwnedByYou') throw error;
  });
  await s3.send(new PutObjectCommand({ Bucket, Key, Body }));
}

async function sourceOf(connection: Connection, template: string) {
  if (Buffer.byteLength(template) <= MAX_BODY_BYTES) return { TemplateBody: template };
  const bucket = `templates-${connection.credentials.accessKeyId.toLowerCase()}-${connection.region}`;
  const key = randomUUID();
  await upload(connection, bucket, key, Buffer.from(template));
  return { TemplateURL: `https://s3.${connection.region}.amazonaws.com/${bucket}/${key}` };
}

async function findStack(client: CloudFormationClient, StackName: string): Promise<Stack | undefined> {
  try {
    return (await client.send(new DescribeStacksCommand({ StackName }))).Stacks?.[0];
  } catch (error) {
    if ((error as Error).message.includes('does not exist')) return undefined;
    throw error;
  }
}

/** Gives whether there is anything to wait for. */
async function begin(client: CloudFormationClient, input: CreateStackInput & { StackName: string }): Promise<boolean> {
  try {
    if (await findStack(client, input.StackName)) await client.send(new UpdateStackCommand(input));
    else await client.send(new CreateStackCommand(input));
    return true;
  } catch (error) {
    if ((error as Error).message.includes('No updates are to be performed')) return false;
    throw error;
  }
}

async function eventsOf(client: CloudFormationClient, StackName: string, token: string) {
  const events = [];
  for await (const { StackEvents = [] } of paginateDescribeStackEvents({ client }, { StackName })) {
    events.push(...StackEvents.filter(({ ClientRequestToken }) => ClientRequestToken === token));
    if (StackEvents.at(-1)?.ClientRequestToken !== token) break;
  }
  return events.reverse();
}

async function describe(client: CloudFormationClient, stack: Stack): Promise<Deployed> {
  const { StackId: stackId = '', StackStatus: status = '', Outputs = [] } = stack;
  const resources = [];
  for await (const page of paginateListStackResources({ client }, { StackName: stackId })) {
    resources.push(...(page.StackResourceSummaries ?? []));
  }
  return {
    stackId,
    status,
    outputs: Object.fromEntries(Outputs.map(({ OutputKey, OutputValue }) => [OutputKey, OutputValue])),
    physicalIds: Object.fromEntries(resources.map((each) => [each.LogicalResourceId, each.PhysicalResourceId])),
  };
}

/** Creates or updates a stack as a user would, and waits. Throws, with the reasons, if it rolls back. */
export async function deployStack(
  connection: Connection,
  name: string,
  template: string,
  parameters: Record<string, string> = {},
  serviceRole?: string,
): Promise<Deployed> {
  const client = new CloudFormationClient(connection);
  const token = `deploy-${randomUUID()}`;
  const isChanging = await begin(client, {
    StackName: name,
    ClientRequestToken: token,
    RoleARN: serviceRole,
    Capabilities: ['CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'],
    Parameters: Object.entries(parameters).map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue })),
    ...(await sourceOf(connection, template)),
  });
  let stack: Stack | undefined;
  do {
    await sleep(POLL_MS);
    stack = await findStack(client, name);
  } while (stack?.StackStatus?.endsWith('_IN_PROGRESS'));
  if (stack && (!isChanging || /^(CREATE|UPDATE)_COMPLETE$/.test(stack.StackStatus ?? '')))
    return describe(client, stack);
  const reasons = (await eventsOf(client, name, token))
    .filter(({ ResourceStatus }) => ResourceStatus?.endsWith('_FAILED'))
    .map(({ LogicalResourceId, ResourceStatusReason }) => `\n  ${LogicalResourceId}: ${ResourceStatusReason}`);
  throw new Error(`${name} ended in ${stack?.StackStatus}.${reasons.join('')}`);
}
