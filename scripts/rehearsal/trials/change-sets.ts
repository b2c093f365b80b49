import { randomUUID } from 'node:crypto';
import { SSM } from '@aws-sdk/client-ssm';
import { failedFor, isRefused, parameter, rowOf, topic } from '../resources.ts';
import { Inconclusive, type Trial } from '../trial.ts';

/** Executes nothing, so the Retain that it previews keeps nothing alive. */
export const previews: Trial = {
  name: 'what change sets show',
  observes: [
    'policyOnlyEditIsAChange',
    'policyDetailSaysNever',
    'additionSaysReplacement',
    'firstMetadataListsPolicies',
    'outputsOnlyEditIsAChange',
    'changeSetHidesLostCharacters',
    'sameTokenReturnsChangeSet',
    'changeSetShowsMovedSsmReference',
  ],
  async run({ lab, observe }) {
    const source = await lab.create('source', { Resources: { Source: parameter('first') } });
    const { physicalId: Name } = await source.resource('Source');
    const Resources = { Topic: topic(), Text: parameter('café'), Reader: parameter(`{{resolve:ssm:${Name}}}`) };
    const stack = await lab.create('previews', { Resources });
    const retained = { Resources: { ...Resources, Topic: { ...topic(), DeletionPolicy: 'Retain' } } };
    const extended = { Resources: { ...Resources, Added: topic() } };

    await observe('policyOnlyEditIsAChange', async () => Boolean((await stack.preview(retained))?.Changes?.length));
    await observe('policyDetailSaysNever', async () => {
      const detail = (await stack.preview(retained))?.Changes?.[0]?.ResourceChange?.Details?.[0];
      if (!detail) throw new Inconclusive('A policy edit has no detail.');
      return detail.Target?.RequiresRecreation === 'Never';
    });
    await observe('additionSaysReplacement', async () => {
      const { Changes = [] } = (await stack.preview(extended, { IncludePropertyValues: true })) ?? {};
      const added = Changes.find(({ ResourceChange }) => ResourceChange?.Action === 'Add');
      if (!added) throw new Inconclusive('The change set has no row for the addition.');
      return added.ResourceChange?.Replacement === 'True';
    });
    await observe('firstMetadataListsPolicies', async () => {
      const noted = { Resources: { ...Resources, Topic: { ...topic(), Metadata: { Note: 'first' } } } };
      const scope = rowOf(await stack.preview(noted), 'Topic')?.Scope;
      if (!scope) throw new Inconclusive('A Metadata edit has no row.');
      return scope.includes('UpdatePolicy') || scope.includes('CreationPolicy');
    });
    await observe('outputsOnlyEditIsAChange', async () =>
      Boolean(await stack.preview({ Resources, Outputs: { Added: { Value: 'added' } } })),
    );
    await observe('changeSetHidesLostCharacters', async () => {
      const request = { StackName: stack.name, TemplateStage: 'Original' as const };
      const { TemplateBody = '' } = await lab.cloudFormation.getTemplate(request);
      if (!TemplateBody.includes('caf?')) throw new Inconclusive('GetTemplate lost no character.');
      return !(await stack.preview(TemplateBody))?.Changes?.length;
    });
    await observe('sameTokenReturnsChangeSet', async () => {
      const request = stack.changeSetRequest(extended);
      await lab.cloudFormation.createChangeSet(request);
      return !(await isRefused(lab.cloudFormation.createChangeSet(request), /^AlreadyExists/));
    });
    await observe('changeSetShowsMovedSsmReference', async () => {
      await lab.session.client(SSM).putParameter({ Name, Value: 'second', Overwrite: true });
      return Boolean((await stack.preview({ Resources }))?.Changes?.length);
    });
  },
};

const GUARDING_TOPIC = JSON.stringify({
  Statement: [
    { Effect: 'Allow', Action: 'Update:*', Principal: '*', Resource: '*' },
    { Effect: 'Deny', Action: 'Update:*', Principal: '*', Resource: 'LogicalResourceId/Topic' },
  ],
});

export const executions: Trial = {
  name: 'how change sets execute',
  observes: [
    'listImportsThrowsWhenUnused',
    'staleDescribeAfterExecute',
    'repeatedTokenSucceeds',
    'stackPolicyCoversPolicyEdits',
  ],
  async run({ lab, observe }) {
    const { cloudFormation, prefix } = lab;
    const template = (value: string, Topic: object = topic()) => ({
      Resources: { Topic, Other: parameter(value) },
      Outputs: { Unused: { Value: 'unused', Export: { Name: prefix } } },
    });
    const stack = await lab.create('executions', template('first'), { StackPolicyBody: GUARDING_TOPIC });
    await observe('listImportsThrowsWhenUnused', () =>
      isRefused(cloudFormation.listImports({ ExportName: prefix }), /is not imported/),
    );

    const before = await stack.newestEvent();
    const changeSet = await stack.preview(template('second'));
    const request = { ChangeSetName: changeSet?.ChangeSetId, ClientRequestToken: randomUUID(), DisableRollback: false };
    await cloudFormation.executeChangeSet(request);
    await observe('staleDescribeAfterExecute', async () => {
      const { Stacks } = await cloudFormation.describeStacks({ StackName: stack.name });
      return Stacks?.[0]?.StackStatus === 'CREATE_COMPLETE';
    });
    await observe('repeatedTokenSucceeds', async () => {
      const again = cloudFormation.executeChangeSet(request);
      return !(await isRefused(again, /^(TokenAlreadyExists|InvalidChangeSetStatus)/));
    });
    await stack.resultSince(before);

    await observe('stackPolicyCoversPolicyEdits', async () =>
      failedFor(/stack policy/i, await stack.update(template('third', { ...topic(), UpdateReplacePolicy: 'Retain' }))),
    );
  },
};
