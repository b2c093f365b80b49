import {
  CloudFormationClient,
  DescribeStacksCommand,
  paginateListStacks,
  StackStatus,
} from '@aws-sdk/client-cloudformation';
import { isAwsError } from '../aws/errors.ts';
import { firstOf } from '../aws/paging.ts';
import { gone, secondCall, unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { arnOf, defineService } from './runner/declaration.ts';

const StackStatusFilter = Object.values(StackStatus).filter((status) => status !== 'DELETE_COMPLETE');

const liveStacks = listOf(
  'ListStacks',
  (client: CloudFormationClient) => paginateListStacks({ client }, { StackStatusFilter }),
  (page) => page.StackSummaries?.map((stack) => stack.StackId),
);

export const service = defineService<CloudFormationClient>({
  client: CloudFormationClient,
  eventSource: 'cloudformation.amazonaws.com',
  probes: {
    'AWS::CloudFormation::Stack': {
      idIsNeverReissued: true,
      deletedBy: { DeleteStack: 'stackName' },
      id: arnOf('cloudformation', /stack\/[\w-]+\/[\w-]+/),
      call: 'DescribeStacks',
      async read(aws, { id }) {
        try {
          const { Stacks } = await aws.send(new DescribeStacksCommand({ StackName: id }));
          return unlessState(Stacks?.[0]?.StackStatus, ['DELETE_COMPLETE']);
        } catch (error) {
          // After 90 days a deleted stack gives the same error as a bad request.
          if (!isAwsError(error, 'ValidationError')) throw error;
          const listed = firstOf(liveStacks.pages(aws, ''), (ids) => ids.includes(id));
          if (await secondCall('CloudFormation ListStacks', listed)) throw error;
          return gone('answered ValidationError, and ListStacks does not show it');
        }
      },
      list: liveStacks,
    },
  },
});
