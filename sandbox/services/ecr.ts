import { createHash } from 'node:crypto';
import type { ImageIdentifier } from '@aws-sdk/client-ecr';
import { AwsError } from '../aws-error.ts';
import type { Resource } from '../resource-table.ts';
import type { Region } from '../world.ts';
import { authorizeTags, batch, defineApi, pager } from './model/api.ts';
import { defineKind } from './model/kind.ts';
import { retag, tagList } from './model/tags.ts';
import { after, arnOf, asText, byId, defined, fromJson } from './model/values.ts';

const repositories = defineKind('AWS::ECR::Repository', {
  missing: 'RepositoryNotFoundException',
  notFound: (name) => `The repository with name '${name}' does not exist in the registry`,
  physicalId(properties, naming) {
    properties.RepositoryName ??= naming.generatedName().toLowerCase();
    return properties.RepositoryName;
  },
  attributes: ({ physicalId, account, region }) => ({
    RepositoryUri: `${account}.dkr.ecr.${region}.amazonaws.com/${physicalId}`,
  }),
  deletedBy: ['ecr:DeleteRepository', byId('RepositoryName')],
});

// ECR keeps a prefix without its final slash, and the stack keeps it as it was declared.
defineKind('AWS::ECR::RepositoryCreationTemplate', {
  physicalId: ({ Prefix }) => Prefix,
  identifier: ({ physicalId }) => physicalId.replace(/\/$/, ''),
});

const repositoryArn = (region: Region, name: string | undefined) => region.arn('ecr', `repository/${name ?? '*'}`);
const need = (region: Region, nameOrArn: string | undefined) =>
  repositories.need(region, after(':repository/', nameOrArn));

function imagesOf({ data }: Resource): ImageIdentifier[] {
  data.images ??= [];
  return data.images;
}

const view = (repository: Resource) => ({
  repositoryName: repository.physicalId,
  repositoryArn: arnOf(repository),
  repositoryUri: repository.attributes.RepositoryUri,
  registryId: repository.account,
  createdAt: repository.createdAt,
});

export const ecr = defineApi({
  name: 'ecr',
  sdk: () => import('@aws-sdk/client-ecr'),
  resource: ({ resourceArn, repositoryName, repositoryNames }, region) =>
    resourceArn ?? (repositoryNames ?? [repositoryName]).map((name?: string) => repositoryArn(region, name)),
})({
  CreateRepository(input, call) {
    const { repositoryName, tags, imageScanningConfiguration: scanning, encryptionConfiguration: encryption } = input;
    authorizeTags(call, tags, 'ecr:TagResource', repositoryArn(call.region, repositoryName));
    if (repositories.find(call.region, repositoryName)) {
      throw new AwsError('RepositoryAlreadyExistsException', `The repository '${repositoryName}' already exists`);
    }
    const repository = repositories.create(call.region, {
      RepositoryName: repositoryName,
      ImageTagMutability: input.imageTagMutability,
      ImageScanningConfiguration: scanning && { ScanOnPush: scanning.scanOnPush },
      EncryptionConfiguration:
        encryption && defined({ EncryptionType: encryption.encryptionType, KmsKey: encryption.kmsKey }),
      Tags: tags,
    });
    return { repository: view(repository) };
  },
  DeleteRepository({ repositoryName }, { region }) {
    const repository = need(region, repositoryName);
    repositories.delete(region, repository);
    return { repository: view(repository) };
  },
  DescribeRepositories({ repositoryNames, nextToken: token, maxResults }, call) {
    const found = batch(repositories, call.region, repositoryNames);
    if (repositoryNames) return { repositories: found.map(view) };
    const [page, nextToken] = pager(100, 1000)(call, found, [token, maxResults], view);
    return { repositories: page, nextToken };
  },
  PutImage({ repositoryName, imageManifest = '', imageTag }, { region }) {
    const imageDigest = `sha256:${createHash('sha256').update(imageManifest).digest('hex')}`;
    imagesOf(need(region, repositoryName)).push({ imageDigest, imageTag });
    return { image: { repositoryName, imageId: { imageDigest, imageTag } } };
  },
  DescribeImages({ repositoryName, imageIds, nextToken: token, maxResults }, call) {
    const images = imagesOf(need(call.region, repositoryName));
    const named = imageIds?.map(({ imageDigest, imageTag }) => {
      const image = images.find((one) => (imageDigest ? one.imageDigest === imageDigest : one.imageTag === imageTag));
      if (image) return image;
      throw new AwsError(
        'ImageNotFoundException',
        `The image does not exist within the repository '${repositoryName}'`,
      );
    });
    const [imageDetails, nextToken] = pager(100, 1000)(call, named ?? images, [token, maxResults], (image) => ({
      repositoryName,
      imageDigest: image.imageDigest,
      imageTags: image.imageTag ? [image.imageTag] : undefined,
    }));
    return { imageDetails, nextToken };
  },
  ListTagsForResource: ({ resourceArn }, { region }) => ({
    tags: tagList(need(region, resourceArn).properties.Tags),
  }),
  TagResource: ({ resourceArn, tags }, { region }) => retag(need(region, resourceArn), tags),
  GetLifecyclePolicy({ repositoryName }, { region }) {
    const lifecyclePolicyText = need(region, repositoryName).properties.LifecyclePolicy?.LifecyclePolicyText;
    if (!lifecyclePolicyText) throw new AwsError('LifecyclePolicyNotFoundException', 'Lifecycle policy does not exist');
    return { repositoryName, lifecyclePolicyText };
  },
  PutLifecyclePolicy: ({ repositoryName, lifecyclePolicyText }, { region }) =>
    repositories.change(region, need(region, repositoryName), {
      LifecyclePolicy: { LifecyclePolicyText: lifecyclePolicyText },
    }),
  GetRepositoryPolicy({ repositoryName }, { region }) {
    const policy = need(region, repositoryName).properties.RepositoryPolicyText;
    if (!policy) throw new AwsError('RepositoryPolicyNotFoundException', 'Repository policy does not exist');
    return { repositoryName, policyText: asText(policy) };
  },
  SetRepositoryPolicy: ({ repositoryName, policyText }, { region }) =>
    repositories.change(region, need(region, repositoryName), { RepositoryPolicyText: fromJson(policyText) }),
});
