import {
  DescribeSecretCommand,
  GetResourcePolicyCommand,
  paginateListSecrets,
  SecretsManagerClient,
} from '@aws-sdk/client-secrets-manager';
import { isAwsError } from '../aws/errors.ts';
import { answers, gone, type ProbeAnswer, present } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const reversal = 'secretsmanager:RestoreSecret';
const SHORTEST_RECOVERY_WINDOW_MS = 7 * 24 * 3600 * 1000;
// AWS refuses a request signed by a clock that is further off than this.
const CLOCK_SKEW_MS = 5 * 60 * 1000;

async function readSecret(aws: SecretsManagerClient, SecretId: string): Promise<ProbeAnswer> {
  const { DeletedDate, Tags } = await aws.send(new DescribeSecretCommand({ SecretId }));
  if (!DeletedDate) return present({ tags: Tags });
  return { ...gone('shows it scheduled for deletion'), reversal, recoverableUntil: deadlineOf(DeletedDate) };
}

/** The date is the deadline or the time of the request. In the second case only the shortest window is certain. */
function deadlineOf(deletedDate: Date): string | undefined {
  if (deletedDate.getTime() > Date.now() + CLOCK_SKEW_MS) return deletedDate.toISOString();
  const earliest = new Date(deletedDate.getTime() + SHORTEST_RECOVERY_WINDOW_MS);
  return earliest.getTime() > Date.now() ? earliest.toISOString() : undefined;
}

function readByAnyName(aws: SecretsManagerClient, { id }: ProbedResource): Promise<ProbeAnswer> {
  return readSecret(aws, id).catch((error: unknown) => {
    // A partial ARN is not found when the name itself ends like the random suffix of a whole one.
    const name = /:secret:(.+-\w{6})$/.exec(id)?.[1];
    if (name && isAwsError(error, 'ResourceNotFoundException')) return readSecret(aws, name);
    throw error;
  });
}

const bySecretId = {
  idIsNeverReissued: true,
  deletedBy: { DeleteSecret: 'secretId' },
  id: /^(?:arn:[\w-]+:secretsmanager:[\w-]+:\d{12}:secret:)?[\w/+=.@!-]+$/,
  call: 'DescribeSecret',
  goneOn: ['ResourceNotFoundException'],
  list: listOf(
    'ListSecrets',
    (client: SecretsManagerClient) => paginateListSecrets({ client }, { MaxResults: 100 }),
    (page) =>
      page.SecretList?.filter((secret) => !secret.DeletedDate).flatMap(({ ARN, Name }) => [
        ARN,
        ARN?.replace(/-\w{6}$/, ''),
        Name,
      ]),
  ),
};

const policy = {
  action: 'secretsmanager:GetResourcePolicy',
  read: async (aws: SecretsManagerClient, SecretId: string) =>
    (await aws.send(new GetResourcePolicyCommand({ SecretId }))).ResourcePolicy,
};

export const service = defineService<SecretsManagerClient>({
  client: SecretsManagerClient,
  eventSource: 'secretsmanager.amazonaws.com',
  probes: {
    'AWS::SecretsManager::Secret': { ...bySecretId, reversal, read: readByAnyName, policy },
    // An attachment is a few fields of the secret's value, and its physical id is the secret's. It lasts as long as that
    // value does, so also while the secret's deletion can be cancelled.
    'AWS::SecretsManager::SecretTargetAttachment': {
      ...bySecretId,
      read: (aws, subject) => answers(readByAnyName(aws, subject)),
    },
  },
});
