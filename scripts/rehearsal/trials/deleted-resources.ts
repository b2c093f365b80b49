import { SNS } from '@aws-sdk/client-sns';
import type { Lab, Template } from '../lab.ts';
import { poll } from '../poll.ts';
import { ABSENCE, failedFor, isRefused, parameter, topic } from '../resources.ts';
import { Inconclusive, type Trial } from '../trial.ts';

/** A new stack whose topic `Gone` has been deleted. */
export async function withTopicGone(lab: Lab, suffix: string, Resources: Template['Resources']) {
  const stack = await lab.create(suffix, { Resources });
  const TopicArn = await stack.sabotage('Gone');
  await poll(lab.clock, 'a topic to go', async () => {
    return (await isRefused(lab.session.client(SNS).getTopicAttributes({ TopicArn }), /^NotFound/)) || undefined;
  });
  return stack;
}

async function readerOfGone(lab: Lab, suffix: string, reference: object) {
  const Resources = { Gone: topic(), Reader: parameter(reference), Other: parameter('first') };
  const stack = await withTopicGone(lab, suffix, Resources);
  const fails = async (edits: object) =>
    failedFor(ABSENCE, await stack.update({ Resources: { ...Resources, ...edits } }));
  // The second edit makes it a change whether or not a policy edit is one.
  const policyEdit = { Reader: { ...Resources.Reader, UpdateReplacePolicy: 'Retain' }, Other: parameter('third') };
  return { fails, failsOnPolicyEdit: () => fails(policyEdit) };
}

export const references: Trial = {
  name: 'references to a deleted resource',
  observes: ['everyAttributeIsRead', 'refIsReadLive', 'policyEditReadsReferences'],
  async run({ lab, observe }) {
    const byAttribute = await readerOfGone(lab, 'attribute', { 'Fn::GetAtt': ['Gone', 'TopicName'] });
    const isAlwaysRead = await observe('everyAttributeIsRead', () => byAttribute.fails({ Other: parameter('second') }));
    const byRef = await readerOfGone(lab, 'ref', { Ref: 'Gone' });
    const isRefRead = await observe('refIsReadLive', () =>
      byRef.fails({ Reader: parameter({ Ref: 'Gone' }, { Description: 'edited' }) }),
    );
    await observe('policyEditReadsReferences', () => {
      if (isAlwaysRead === false) return byAttribute.failsOnPolicyEdit();
      if (isRefRead) return byRef.failsOnPolicyEdit();
      throw new Inconclusive('No kind of reference was seen to be read only when its resource is updated.');
    });
  },
};

export const removal: Trial = {
  name: 'editing and removing a deleted resource',
  observes: ['metadataEditCallsHandler', 'deletingWhatIsGoneSucceeds'],
  async run({ lab, observe }) {
    const Other = parameter('kept');
    const stack = await withTopicGone(lab, 'removal', { Gone: topic(), Other });
    const marked = { Resources: { Gone: { ...topic(), Metadata: { Edited: 'yes' } }, Other } };
    await observe('metadataEditCallsHandler', async () => failedFor(ABSENCE, await stack.update(marked)));
    await observe('deletingWhatIsGoneSucceeds', async () => {
      const wedged = (await stack.settled()) === 'UPDATE_ROLLBACK_FAILED';
      const target = wedged ? await withTopicGone(lab, 'removal-again', { Gone: topic(), Other }) : stack;
      return !failedFor(ABSENCE, await target.update({ Resources: { Other } }));
    });
  },
};

export const rollback: Trial = {
  name: 'the rollback of a failed update',
  observes: ['executeDisablesRollback', 'rollbackRetriesAnyType'],
  async run({ lab, observe }) {
    const stack = await withTopicGone(lab, 'rollback', { Gone: topic({ DisplayName: 'first' }) });
    let result = await stack.update({ Resources: { Gone: topic({ DisplayName: 'second' }) } }, {});
    if (!failedFor(ABSENCE, result)) throw new Inconclusive('The update of a deleted topic succeeded.');
    if (await observe('executeDisablesRollback', () => result.status === 'UPDATE_FAILED')) {
      const before = await stack.newestEvent();
      await lab.cloudFormation.rollbackStack({ StackName: stack.name });
      result = await stack.resultSince(before);
    }
    await observe('rollbackRetriesAnyType', () => result.status === 'UPDATE_ROLLBACK_FAILED');
  },
};
