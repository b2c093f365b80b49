import {
  AttachRolePolicyCommand,
  CreateRoleCommand,
  GetRoleCommand,
  IAMClient,
  NoSuchEntityException,
} from '@aws-sdk/client-iam';
import type { Connection } from '../start.ts';

const RoleName = 'sandbox-deploy';

/** Like the CDK's bootstrap, this makes a role that later deploys give to their stacks. */
export async function createServiceRole(connection: Connection): Promise<void> {
  const iam = new IAMClient(connection);
  const trust = { Effect: 'Allow', Principal: { Service: 'cloudformation.amazonaws.com' }, Action: 'sts:AssumeRole' };
  const AssumeRolePolicyDocument = JSON.stringify({ Version: '2012-10-17', Statement: [trust] });
  await iam.send(new CreateRoleCommand({ RoleName, AssumeRolePolicyDocument }));
  await iam.send(new AttachRolePolicyCommand({ RoleName, PolicyArn: 'arn:aws:iam::aws:policy/AdministratorAccess' }));
}

/** Its ARN, if it was made. */
export async function findServiceRole(connection: Connection): Promise<string | undefined> {
  try {
    return (await new IAMClient(connection).send(new GetRoleCommand({ RoleName }))).Role?.Arn;
  } catch (error) {
    if (error instanceof NoSuchEntityException) return undefined;
    throw error;
  }
}
