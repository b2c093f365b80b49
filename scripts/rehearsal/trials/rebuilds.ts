import { templateBucket } from '../../../adapters/cloudformation/template-bucket.ts';
import { LabStack } from '../lab.ts';
import { proveRepair } from '../prove-repair.ts';
import { parameter, storedValue } from '../resources.ts';
import { Inconclusive, type Trial } from '../trial.ts';

// A REST API is free, goes at once, and gets a new id each time, so that only a rebuild brings it back.
const apiAndReader = {
  Api: { Type: 'AWS::ApiGateway::RestApi', Properties: { Name: { Ref: 'AWS::StackName' } } },
  Reader: parameter({ Ref: 'Api' }),
};

async function expectRepointed(owner: LabStack, oldId: string, ...readers: LabStack[]): Promise<void> {
  const { physicalId } = await owner.resource('Api');
  if (physicalId === oldId) throw new Inconclusive('The stack still holds the deleted API.');
  for (const stack of readers) {
    if ((await storedValue(stack, 'Reader')) !== physicalId) throw new Inconclusive('A reader lacks the new id.');
  }
}

export const rebuild: Trial = {
  name: 'rebuild a deleted REST API under a live reader',
  isRepair: true,
  observes: [],
  async run(bench) {
    const template = { Resources: apiAndReader };
    const stack = await bench.lab.create('rebuild', template);
    const id = await stack.sabotage('Api');
    const check = () => expectRepointed(stack, id, stack);
    await proveRepair(bench, { stack, verb: 'recreate', physicalIds: [id], template, check });
  },
};

export const nestedRebuild: Trial = {
  name: 'rebuild a deleted REST API in a nested stack whose parent reads it',
  isRepair: true,
  observes: [],
  async run(bench) {
    const { lab } = bench;
    const storage = await lab.create('child-template', { Resources: { Bucket: { Type: 'AWS::S3::Bucket' } } });
    const bucket = templateBucket(lab.session, (await storage.resource('Bucket')).physicalId);
    const text = JSON.stringify({ Resources: apiAndReader, Outputs: { Id: { Value: { Ref: 'Api' } } } });
    const template = {
      Resources: {
        Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: await bucket.put('child', text) } },
        Reader: parameter({ 'Fn::GetAtt': ['Child', 'Outputs.Id'] }),
      },
    };
    const stack = await lab.create('parent', template);
    const child = new LabStack(lab, (await stack.resource('Child')).physicalId);
    const id = await child.sabotage('Api');
    const check = () => expectRepointed(child, id, child, stack);
    await proveRepair(bench, { stack, verb: 'recreate', physicalIds: [id], template, check });
  },
};
