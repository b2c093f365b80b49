import {
  DescribeRepositoriesCommand,
  ECRClient,
  ListTagsForResourceCommand,
  paginateDescribeRepositories,
} from '@aws-sdk/client-ecr';
import { present, tagsOfSuspect } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService } from './runner/declaration.ts';

export const service = defineService<ECRClient>({
  client: ECRClient,
  eventSource: 'ecr.amazonaws.com',
  probes: {
    'AWS::ECR::Repository': {
      actions: ['ecr:DescribeRepositories', 'ecr:ListTagsForResource'],
      deletedBy: { DeleteRepository: 'repositoryName' },
      id: /^[a-z\d][a-z\d._/-]+$/,
      call: 'DescribeRepositories',
      goneOn: ['RepositoryNotFoundException'],
      async read(aws, subject) {
        const { repositories } = await aws.send(new DescribeRepositoriesCommand({ repositoryNames: [subject.id] }));
        const { createdAt, repositoryArn: resourceArn } = repositories?.[0] ?? {};
        const readTags = async () => (await aws.send(new ListTagsForResourceCommand({ resourceArn }))).tags;
        return present({ created: createdAt, tags: await tagsOfSuspect(subject, readTags) });
      },
      list: listOf(
        'DescribeRepositories',
        (client) => paginateDescribeRepositories({ client }, { maxResults: 1000 }),
        (page) => page.repositories?.map((it) => [it.repositoryName, present({ created: it.createdAt })]),
      ),
    },
  },
});
