import { ID_AS_ARN, type Types } from '../description.ts';
import { allowIn } from '../grants.ts';

export const holdData = 'AWS::SecretsManager::Secret';
export const holdNoData = 'AWS::SecretsManager::(ResourcePolicy|RotationSchedule|SecretTargetAttachment)';

export const types = {
  'AWS::SecretsManager::Secret': {
    idInArn: /^secretsmanager:secret:.+$/,
    attributes: { Id: ID_AS_ARN },
    restoreGrants: ({ physicalId }) => [allowIn('secretsmanager', 'DescribeSecret RestoreSecret', physicalId)],
  },
} satisfies Types;
