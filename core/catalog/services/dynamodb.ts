import * as z from 'zod';
import { allow, THROUGH_A_SERVICE } from '../../model/grant.ts';
import { arnIn } from '../../model/place.ts';
import { type Grants, itsArn, type Types } from '../description.ts';
import { actionsOf, allowIn, keysThrough, passedTo } from '../grants.ts';
import { count, flag, jsonText, optionals, tags, text, texts } from '../property-values.ts';

export const holdData = 'AWS::DynamoDB::(GlobalTable|Table)';

function table() {
  const keySchema = z.array(z.strictObject({ AttributeName: text, KeyType: z.enum(['HASH', 'RANGE']) }));
  const throughput = {
    ProvisionedThroughput: z.strictObject({ ReadCapacityUnits: count, WriteCapacityUnits: count }),
    OnDemandThroughput: optionals({ MaxReadRequestUnits: count, MaxWriteRequestUnits: count }),
  };
  const index = {
    IndexName: text,
    KeySchema: keySchema,
    Projection: optionals({ ProjectionType: z.enum(['ALL', 'INCLUDE', 'KEYS_ONLY']), NonKeyAttributes: texts }),
  };
  return optionals({
    TableName: text,
    ...throughput,
    BillingMode: z.enum(['PROVISIONED', 'PAY_PER_REQUEST']),
    TableClass: z.enum(['STANDARD', 'STANDARD_INFREQUENT_ACCESS']),
    DeletionProtectionEnabled: flag,
    GlobalSecondaryIndexes: z.array(optionals(throughput).extend(index)),
    LocalSecondaryIndexes: z.array(z.strictObject(index)),
    StreamSpecification: z.strictObject({
      StreamViewType: z.enum(['KEYS_ONLY', 'NEW_IMAGE', 'OLD_IMAGE', 'NEW_AND_OLD_IMAGES']),
    }),
    SSESpecification: optionals({ SSEEnabled: flag, SSEType: z.enum(['AES256', 'KMS']), KMSMasterKeyId: text }),
    TimeToLiveSpecification: optionals({ AttributeName: text, Enabled: flag }),
    PointInTimeRecoverySpecification: optionals({ PointInTimeRecoveryEnabled: flag, RecoveryPeriodInDays: count }),
    ResourcePolicy: z.strictObject({ PolicyDocument: jsonText }),
    Tags: tags,
  }).extend({
    KeySchema: keySchema,
    AttributeDefinitions: z.array(z.strictObject({ AttributeName: text, AttributeType: z.enum(['S', 'N', 'B']) })),
  });
}

const ACTIONS =
  'CreateTable Describe* ListTagsOfResource PutResourcePolicy TagResource UpdateContinuousBackups UpdateTimeToLive';

const AFTER_RESTORE =
  'GetResourcePolicy PutResourcePolicy TagResource UpdateContinuousBackups UpdateTable UpdateTimeToLive';
const ITEM_ACTIONS = 'BatchWriteItem DeleteItem GetItem PutItem Query Scan UpdateItem';

const backupGrants: Grants = ({ arn, place, backup }) => {
  const { kind, id = '*', roleArn = `arn:${place.partition}:iam::${place.account}:role/*` } = backup ?? {};
  const isAny = id === '*';
  const byJob = [
    allowIn('backup', 'StartRestoreJob', isAny ? arnIn(place, 'backup', 'recovery-point:*') : id),
    allowIn('backup', 'DescribeRestoreJob', '*'),
    passedTo('backup', [roleArn]),
  ];
  // DynamoDB fills the table with its caller's rights. The caller itself gets no use of them.
  const byDynamo = [
    allowIn('dynamodb', 'RestoreTableFromBackup', arn, ...(isAny ? [] : [id])),
    allow(actionsOf('dynamodb', ITEM_ACTIONS), [arn], THROUGH_A_SERVICE),
  ];
  return [
    allowIn('dynamodb', AFTER_RESTORE, arn),
    // The backup is under the key that the table had then, whatever is declared now.
    ...(isAny ? [] : [keysThrough(['dynamodb'], place)]),
    ...(kind === 'recovery-point' ? byJob : []),
    ...(kind === 'table-backup' || isAny ? byDynamo : []),
  ];
};

const anyTable = { arn: 'dynamodb:table/', attributes: { Arn: itsArn }, backups: ['tableBackups'] } as const;

export const types = {
  'AWS::DynamoDB::GlobalTable': { ...anyTable, reissued: ['StreamArn', 'TableId'] },
  'AWS::DynamoDB::Table': {
    ...anyTable,
    idInArn: /^dynamodb:table\/([\w.-]+)/,
    reissued: ['StreamArn'],
    recreate: {
      schema: table,
      grants: ({ arn, place, declares }) => [
        allowIn('dynamodb', ACTIONS, arn),
        ...(declares('SSESpecification') ? [keysThrough(['dynamodb'], place)] : []),
      ],
      backupGrants,
    },
    safeReverts: {
      always: 'BillingMode ProvisionedThroughput OnDemandThroughput TableClass',
      onlyTo: {
        DeletionProtectionEnabled: 'true',
        'PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled': 'true',
      },
    },
  },
} satisfies Types;
