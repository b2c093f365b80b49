import { CreateQueueCommand, ListQueueTagsCommand, SetQueueAttributesCommand, SQSClient } from '@aws-sdk/client-sqs';
import { nameOf } from '../../core/catalog/types.ts';
import { unlessError } from '../aws/errors.ts';
import { asAttributes, attached, type Recreator, type Work } from './recreator.ts';

const policyOf = (work: Work<unknown>) => attached(work, 'AWS::SQS::QueuePolicy', 'AWS::SQS::QueueInlinePolicy')[0];

export const queue: Recreator<'AWS::SQS::Queue'> = {
  async tags({ session, id }) {
    const reply = await unlessError('sqs:ListQueueTags', ['QueueDoesNotExist'], () =>
      session.client(SQSClient).send(new ListQueueTagsCommand({ QueueUrl: id })),
    );
    return reply && (reply.Tags ?? {});
  },
  create(work, tags) {
    const { session, id, properties, write } = work;
    const Policy = policyOf(work)?.properties.PolicyDocument;
    const { QueueName: _name, Tags: _tags, FifoQueue, ...attributes } = properties;
    const command = new CreateQueueCommand({
      QueueName: nameOf('AWS::SQS::Queue', id),
      // A standard queue rejects the attribute even when it is false.
      Attributes: asAttributes({ ...attributes, Policy, FifoQueue: FifoQueue || undefined }),
      tags,
    });
    return write(
      'sqs:CreateQueue',
      () => session.client(SQSClient).send(command),
      'QueueDeletedRecently',
      'QueueNameExists',
    );
  },
  // The queue is created with its policy, so this writes only if that has been lost since.
  *settings(work) {
    const declared = policyOf(work);
    if (!declared) return;
    const { session, id: QueueUrl, write } = work;
    const command = new SetQueueAttributesCommand({
      QueueUrl,
      Attributes: { Policy: declared.properties.PolicyDocument },
    });
    yield {
      name: declared.name,
      isSet: () => work.livePolicy().then(Boolean),
      set: () => write('sqs:SetQueueAttributes', () => session.client(SQSClient).send(command)),
    };
  },
};
