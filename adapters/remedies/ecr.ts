import {
  CreateRepositoryCommand,
  ECRClient,
  GetLifecyclePolicyCommand,
  GetRepositoryPolicyCommand,
  ListTagsForResourceCommand,
  PutLifecyclePolicyCommand,
  SetRepositoryPolicyCommand,
} from '@aws-sdk/client-ecr';
import { arnOf } from '../../core/catalog/types.ts';
import { unlessError } from '../aws/errors.ts';
import { fromTagList, type Recreator, toTagList } from './recreator.ts';

export const repository: Recreator<'AWS::ECR::Repository'> = {
  async tags({ session, id }) {
    const resourceArn = arnOf('AWS::ECR::Repository', id, session.place);
    const reply = await unlessError('ecr:ListTagsForResource', ['RepositoryNotFoundException'], () =>
      session.client(ECRClient).send(new ListTagsForResourceCommand({ resourceArn })),
    );
    return reply && fromTagList(reply.tags);
  },
  create({ session, id, properties, write }, tags) {
    const { ImageScanningConfiguration: scanning, EncryptionConfiguration: encryption } = properties;
    const command = new CreateRepositoryCommand({
      repositoryName: id,
      imageTagMutability: properties.ImageTagMutability,
      imageScanningConfiguration: scanning && { scanOnPush: scanning.ScanOnPush },
      encryptionConfiguration: encryption && { encryptionType: encryption.EncryptionType, kmsKey: encryption.KmsKey },
      tags: toTagList(tags),
    });
    return write(
      'ecr:CreateRepository',
      () => session.client(ECRClient).send(command),
      'RepositoryAlreadyExistsException',
    );
  },
  *settings({ session, id: repositoryName, properties, write }) {
    const ecr = session.client(ECRClient);
    const lifecyclePolicyText = properties.LifecyclePolicy?.LifecyclePolicyText;
    const policyText = properties.RepositoryPolicyText;
    const has = (policy: string, read: () => Promise<unknown>) => () =>
      unlessError(`ecr:Get${policy}`, [`${policy}NotFoundException`], read).then(Boolean);
    if (policyText) {
      const command = new SetRepositoryPolicyCommand({ repositoryName, policyText });
      yield {
        name: 'RepositoryPolicyText',
        isSet: has('RepositoryPolicy', () => ecr.send(new GetRepositoryPolicyCommand({ repositoryName }))),
        set: () => write('ecr:SetRepositoryPolicy', () => ecr.send(command)),
      };
    }
    if (lifecyclePolicyText) {
      const command = new PutLifecyclePolicyCommand({ repositoryName, lifecyclePolicyText });
      yield {
        name: 'LifecyclePolicy',
        isSet: has('LifecyclePolicy', () => ecr.send(new GetLifecyclePolicyCommand({ repositoryName }))),
        set: () => write('ecr:PutLifecyclePolicy', () => ecr.send(command)),
      };
    }
  },
};
