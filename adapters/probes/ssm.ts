import {
  ListTagsForResourceCommand,
  type ParameterMetadata,
  paginateDescribeParameters,
  SSMClient,
} from '@aws-sdk/client-ssm';
import { allOf, firstOf } from '../aws/paging.ts';
import { NotProbeable, present, presentIf, tagsOfSuspect } from './runner/answer.ts';
import { type ListedEntry, listOf } from './runner/bulk.ts';
import { defineService } from './runner/declaration.ts';
import { presentSince } from './runner/ownership.ts';

// An ARN does not show whether the name has a leading slash, so keys have none.
const keyOf = ({ Name }: ParameterMetadata) => Name?.replace(/^\//, '');

// Only the date of a first version is that of the parameter's creation.
const createdOf = ({ Version, LastModifiedDate }: ParameterMetadata) => (Version === 1 ? LastModifiedDate : undefined);

const sightings = (page: { Parameters?: ParameterMetadata[] }): ListedEntry[] | undefined =>
  page.Parameters?.map((it) => [keyOf(it), present({ created: createdOf(it) })]);

// Every Get call returns the value. This one does not, but its pages can be empty and still have a successor.
function pagesNaming(client: SSMClient, keys: string[]) {
  const Values = keys.flatMap((key) => (key.includes('/') ? [`/${key}`] : [key, `/${key}`]));
  const ParameterFilters = [{ Key: 'Name', Option: 'Equals', Values }];
  return paginateDescribeParameters({ client }, { ParameterFilters, MaxResults: 50 });
}

export const service = defineService<SSMClient>({
  client: SSMClient,
  eventSource: 'ssm.amazonaws.com',
  probes: {
    'AWS::SSM::Parameter': {
      actions: ['ssm:DescribeParameters', 'ssm:ListTagsForResource'],
      deletedBy: { DeleteParameter: 'name', DeleteParameters: 'names' },
      // A name or an ARN, with or without a version or label.
      id: /^(?:arn:[\w-]+:ssm:[\w-]+:\d*:parameter)?\/?([\w.-][\w./-]*)(?::[\w.-]+)?$/,
      call: 'DescribeParameters',
      async read(aws, subject) {
        const { id, singly, owner } = subject;
        // AWS's public parameters and its references to secrets are never described.
        if (id.startsWith('aws/')) throw new NotProbeable('cannot-be-probed');
        const found = await firstOf(pagesNaming(aws, [id]), (page) => page.Parameters?.find((it) => keyOf(it) === id));
        if (!found || !owner) return presentIf(found);
        const command = new ListTagsForResourceCommand({ ResourceType: 'Parameter', ResourceId: found.Name });
        const readTags = async () => (await aws.send(command)).TagList;
        const created = createdOf(found);
        // Values are often overwritten by hand, so only a suspect's later version is worth a look at its tags.
        if (!created && singly) return presentSince(found.LastModifiedDate, subject, readTags);
        return present({ created, tags: await tagsOfSuspect(subject, readTags) });
      },
      list: listOf(
        'DescribeParameters',
        (client) => paginateDescribeParameters({ client }, { MaxResults: 50 }),
        sightings,
      ),
      batch: { call: 'DescribeParameters', size: 25, read: (aws, keys) => allOf(pagesNaming(aws, keys), sightings) },
    },
  },
});
