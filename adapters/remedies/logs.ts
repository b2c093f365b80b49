import {
  CloudWatchLogsClient,
  CreateLogGroupCommand,
  DescribeLogGroupsCommand,
  ListTagsForResourceCommand,
  PutRetentionPolicyCommand,
} from '@aws-sdk/client-cloudwatch-logs';
import { arnOf } from '../../core/catalog/types.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import { attached, type Recreator } from './recreator.ts';

export const logGroup: Recreator<'AWS::Logs::LogGroup'> = {
  async tags({ session, id }) {
    const resourceArn = arnOf('AWS::Logs::LogGroup', id, session.place);
    const reply = await unlessError('logs:ListTagsForResource', ['ResourceNotFoundException'], () =>
      session.client(CloudWatchLogsClient).send(new ListTagsForResourceCommand({ resourceArn })),
    );
    return reply && (reply.tags ?? {});
  },
  create({ session, id, properties: { KmsKeyId, LogGroupClass }, write }, tags) {
    const command = new CreateLogGroupCommand({
      logGroupName: id,
      kmsKeyId: KmsKeyId,
      logGroupClass: LogGroupClass,
      tags,
    });
    return write(
      'logs:CreateLogGroup',
      () => session.client(CloudWatchLogsClient).send(command),
      'ResourceAlreadyExistsException',
    );
  },
  *settings(work) {
    const { session, id, write } = work;
    // The CDK's custom resource acted after the group was made, so its word is the last.
    const [custom] = attached(work, 'Custom::LogRetention');
    const { RetentionInDays } = (custom ?? work).properties;
    if (RetentionInDays === undefined) return;
    const logs = session.client(CloudWatchLogsClient);
    const command = new PutRetentionPolicyCommand({ logGroupName: id, retentionInDays: RetentionInDays });
    yield {
      name: custom?.name ?? 'RetentionInDays',
      async isSet() {
        // Groups come in order of name, so the one that equals the prefix is the first.
        const { logGroups } = await callAws('logs:DescribeLogGroups', () =>
          logs.send(new DescribeLogGroupsCommand({ logGroupNamePrefix: id, limit: 1 })),
        );
        const group = logGroups?.find(({ logGroupName }) => logGroupName === id);
        // An account's retention policy shows in place of the group's own, which counts again once that policy goes.
        return group?.retentionPolicyName === undefined ? group?.retentionInDays === RetentionInDays : undefined;
      },
      set: () => write('logs:PutRetentionPolicy', () => logs.send(command), 'OperationAbortedException'),
    };
  },
};
