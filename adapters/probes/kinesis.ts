import { DescribeStreamSummaryCommand, KinesisClient, ListStreamsCommand } from '@aws-sdk/client-kinesis';
import { pagedByNextToken } from '../aws/paging.ts';
import { present, unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService } from './runner/declaration.ts';

const judge = (stream?: { StreamStatus?: string; StreamCreationTimestamp?: Date }) =>
  unlessState(stream?.StreamStatus, ['DELETING'], present({ created: stream?.StreamCreationTimestamp }));

export const service = defineService<KinesisClient>({
  client: KinesisClient,
  eventSource: 'kinesis.amazonaws.com',
  probes: {
    'AWS::Kinesis::Stream': {
      deletedBy: { DeleteStream: ['streamName', 'streamARN'] },
      id: /^[\w.-]+$/,
      call: 'DescribeStreamSummary',
      goneOn: ['ResourceNotFoundException'],
      read: async (aws, { id }) =>
        judge((await aws.send(new DescribeStreamSummaryCommand({ StreamName: id }))).StreamDescriptionSummary),
      list: listOf(
        'ListStreams',
        (aws) => pagedByNextToken((NextToken) => aws.send(new ListStreamsCommand({ NextToken }))),
        (page) => page.StreamSummaries?.map((stream) => [stream.StreamName, judge(stream)]),
      ),
    },
  },
});
