import * as z from 'zod';
import { itsArn, type Types } from '../description.ts';
import { allowIn, anyKey, keysThrough } from '../grants.ts';
import { flag, jsonText, optionals, tags, text } from '../property-values.ts';

export const holdData = 'AWS::ECR::(PublicRepository|Repository)';

const repository = () =>
  optionals({
    RepositoryName: text,
    // Tells CloudFormation how to delete the repository, and is no setting of it.
    EmptyOnDelete: flag,
    ImageTagMutability: z.enum(['MUTABLE', 'IMMUTABLE']),
    ImageScanningConfiguration: optionals({ ScanOnPush: flag }),
    EncryptionConfiguration: z.strictObject({
      EncryptionType: z.enum(['AES256', 'KMS', 'KMS_DSSE']),
      KmsKey: text.optional(),
    }),
    LifecyclePolicy: optionals({ LifecyclePolicyText: text, RegistryId: text }),
    RepositoryPolicyText: jsonText,
    Tags: tags,
  });

const ACTIONS = 'CreateRepository Get*Policy ListTagsForResource PutLifecyclePolicy SetRepositoryPolicy TagResource';

export const types = {
  'AWS::ECR::Repository': {
    arn: 'ecr:repository/',
    attributes: { Arn: itsArn },
    recreate: {
      schema: repository,
      grants: ({ arn, place, declares }) => [
        allowIn('ecr', ACTIONS, arn),
        // ECR wants whoever creates the repository to be able to retire its grants.
        ...(declares('EncryptionConfiguration')
          ? [keysThrough(['ecr'], place), allowIn('kms', 'RetireGrant', anyKey(place))]
          : []),
      ],
    },
    safeReverts: {
      always: 'ImageScanningConfiguration RepositoryPolicyText',
      onlyTo: { ImageTagMutability: 'IMMUTABLE' },
    },
  },
} satisfies Types;
