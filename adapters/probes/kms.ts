import { DescribeKeyCommand, KMSClient, paginateListAliases } from '@aws-sdk/client-kms';
import { classifyAwsError, isAwsError } from '../aws/errors.ts';
import { allOf } from '../aws/paging.ts';
import { gone, PRESENT, present, secondCall, unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import type { DeclaredProbe } from './runner/declaration.ts';
import { defineService } from './runner/declaration.ts';

const reversal = 'kms:CancelKeyDeletion';

// ListKeys shows a key that awaits deletion like any other, so keys have no bulk read.
const key: DeclaredProbe<KMSClient> = {
  idIsNeverReissued: true,
  reversal,
  deletedBy: { ScheduleKeyDeletion: 'keyId' },
  id: /^(?:arn:[\w-]+:kms:[\w-]+:\d{12}:key\/)?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|mrk-[\da-f-]{32,36})$/,
  call: 'DescribeKey',
  goneOn: ['NotFoundException'],
  async read(aws, { id }) {
    const { KeyMetadata: metadata } = await aws.send(new DescribeKeyCommand({ KeyId: id }));
    const live = present({ created: metadata?.CreationDate });
    const reading = unlessState(metadata?.KeyState, ['PendingDeletion', 'PendingReplicaDeletion'], live);
    if (reading.state !== 'gone') return reading;
    // A primary key has no date until its last replica is deleted.
    return { ...reading, reversal, recoverableUntil: metadata?.DeletionDate?.toISOString() };
  },
};

const aliases = listOf(
  'ListAliases',
  (client: KMSClient) => paginateListAliases({ client }, { Limit: 100 }),
  (page) => page.Aliases?.map((alias) => alias.AliasName),
);
const allAliases = (aws: KMSClient) => allOf(aliases.pages(aws, ''), (names) => names);

export const service = defineService<KMSClient>({
  client: KMSClient,
  eventSource: 'kms.amazonaws.com',
  probes: {
    'AWS::KMS::Key': key,
    // A replica can be made again under its primary's id.
    'AWS::KMS::ReplicaKey': { ...key, idIsNeverReissued: false },
    'AWS::KMS::Alias': {
      deletedBy: { DeleteAlias: 'aliasName' },
      id: /^alias\/[\w:/-]+$/,
      call: 'DescribeKey',
      async read(aws, { id, share }) {
        try {
          await aws.send(new DescribeKeyCommand({ KeyId: id }));
          return PRESENT;
        } catch (error) {
          // Either answer may be about the key behind the alias.
          const isNotFound = isAwsError(error, 'NotFoundException');
          if (!isNotFound && classifyAwsError(error).kind !== 'denied') throw error;
          if ((await secondCall('KMS ListAliases', share(aws, allAliases))).includes(id)) return PRESENT;
          if (!isNotFound) throw error;
          return gone('answered NotFoundException, and ListAliases does not show it');
        }
      },
      list: aliases,
    },
  },
});
