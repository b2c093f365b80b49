import { templateBucket } from '../../../adapters/cloudformation/template-bucket.ts';
import type { LabStack } from '../lab.ts';
import { parameter, rowOf } from '../resources.ts';
import { Inconclusive, type Trial } from '../trial.ts';

const producer = (value: string) => ({ Resources: { Own: parameter(value) }, Outputs: { Text: { Value: 'a.b' } } });
const consumer = (value: object) => ({
  Parameters: { Text: { Type: 'String' } },
  Resources: { Own: parameter(value) },
});
const SECOND_PART = { 'Fn::Select': [1, { 'Fn::Split': ['.', { Ref: 'Text' }] }] };

const child = (TemplateURL: string, Text?: unknown) => ({
  Type: 'AWS::CloudFormation::Stack',
  Properties: { TemplateURL, Parameters: Text === undefined ? undefined : { Text } },
});

async function nestedSetOf(stack: LabStack, Resources: Record<string, object>, logicalId: string) {
  const root = await stack.changeSet({ Resources }, { IncludeNestedStacks: true });
  const ChangeSetName = rowOf(root, logicalId)?.ChangeSetId;
  return ChangeSetName ? stack.lab.cloudFormation.describeChangeSet({ ChangeSetName }) : undefined;
}

export const nested: Trial = {
  name: 'what nested change sets show',
  observes: ['nestedChangeSetLacksOutputs', 'failedChangeSetKeepsTemplate', 'nestedTemplatesAreFetchedAgain'],
  async run({ lab, observe }) {
    const storage = await lab.create('templates', { Resources: { Bucket: { Type: 'AWS::S3::Bucket' } } });
    const bucket = templateBucket(lab.session, (await storage.resource('Bucket')).physicalId);
    const upload = (name: string, template: object) => bucket.put(name, JSON.stringify(template));
    const selecting = await upload('selecting', consumer(SECOND_PART));
    const Resources = {
      Producer: child(await upload('producer', producer('first'))),
      Consumer: child(await upload('consumer', consumer({ Ref: 'Text' })), {
        'Fn::GetAtt': ['Producer', 'Outputs.Text'],
      }),
      Selector: child(selecting, 'a.b'),
    };
    const stack = await lab.create('nested', { Resources });
    async function showsChanges(logicalId: string): Promise<boolean> {
      const changeSet = await nestedSetOf(stack, Resources, logicalId);
      if (!changeSet) throw new Inconclusive(`CloudFormation made no change set for ${logicalId}.`);
      return Boolean(changeSet.Changes?.length);
    }

    await observe('nestedChangeSetLacksOutputs', () => showsChanges('Consumer'));
    await observe('failedChangeSetKeepsTemplate', async () => {
      const failed = await nestedSetOf(stack, { ...Resources, Selector: child(selecting, 'a') }, 'Selector');
      if (!failed) return false;
      if (failed.Status !== 'FAILED') throw new Inconclusive('A change set with a wrong Fn::Select did not fail.');
      const { TemplateBody = '' } = await lab.cloudFormation.getTemplate({ ChangeSetName: failed.ChangeSetId });
      return TemplateBody.includes('Fn::Select');
    });
    await observe('nestedTemplatesAreFetchedAgain', async () => {
      await upload('producer', producer('second'));
      return showsChanges('Producer');
    });
  },
};
