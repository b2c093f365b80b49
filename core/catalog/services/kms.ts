import * as z from 'zod';
import { arnIn } from '../../model/place.ts';
import { itsArn, itsName, type Types } from '../description.ts';
import { allowIn } from '../grants.ts';
import { text } from '../property-values.ts';

export const holdData = 'AWS::KMS::(Key|ReplicaKey)';
export const holdNoData = 'AWS::KMS::Alias';

export const types = {
  'AWS::KMS::Alias': {
    arn: 'kms:',
    recreate: {
      schema: () => z.strictObject({ AliasName: text, TargetKeyId: text }),
      // KMS asks for the right on both the alias and its key.
      grants: ({ arn, place }) => [
        allowIn('kms', 'CreateAlias', arn, arnIn(place, 'kms', 'key/*')),
        allowIn('kms', 'ListAliases', '*'),
      ],
    },
  },
  'AWS::KMS::Key': {
    arn: 'kms:key/',
    idInArn: /^kms:key\/([\w-]+)$/,
    attributes: { Arn: itsArn, KeyId: itsName },
    restoreGrants: ({ arn }) => [allowIn('kms', 'DescribeKey CancelKeyDeletion EnableKey', arn)],
    safeReverts: { always: 'EnableKeyRotation', onlyTo: { Enabled: 'true' } },
  },
} satisfies Types;
