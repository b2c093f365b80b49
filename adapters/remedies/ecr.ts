import {
  CreateRepositoryCommand,
  ECRClient,
  GetLifecyclePolicyCommand,
  GetRepositoryPolicyCommand,
  ListTagsForResourceCommand,
  PutLifecyclePolicyCommand,
  SetRepositoryPolicyCommand,
} from '@aws-sdk/client-ecr';
import { arnIn } from '../../core/model/place.ts';
import { unlessError } from '../aws/errors.ts';
import { fromTagList, type Recreator, toTagList } from './recreator.ts';

export const repository: Recreator<'AWS::ECR::Repository'> = {
  async tags({ session, id }) {
    const resourceArn = arnIn(session.place, 'ecr', `repository/${id}`);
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
    const readLifecycle = () =>
      unlessError('ecr:GetLifecyclePolicy', ['LifecyclePolicyNotFoundException'], () =>
        ecr.send(new GetLifecyclePolicyCommand({ repositoryName })),
      );
    const readPolicy = () =>
      unlessError('ecr:GetRepositoryPolicy', ['RepositoryPolicyNotFoundException'], () =>
        ecr.send(new GetRepositoryPolicyCommand({ repositoryName })),
      );
    if (policyText) {
      const command = new SetRepositoryPolicyCommand({ repositoryName, policyText });
      yield {
        name: 'RepositoryPolicyText',
        isSet: () => readPolicy().then(Boolean),
        set: () => write('ecr:SetRepositoryPolicy', () => ecr.send(command)),
      };
    }
    if (lifecyclePolicyText) {
      const command = new PutLifecyclePolicyCommand({ repositoryName, lifecyclePolicyText });
      yield {
        name: 'LifecyclePolicy',
        isSet: () => readLifecycle().then(Boolean),
        set: () => write('ecr:PutLifecyclePolicy', () => ecr.send(command)),
      };
    }
  },
};
