import { describe, expect, it } from 'vitest';
import { departures } from '../../core/repair/change-review.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { cloudFormationOf, liveResource, putParameter, steer, uploadTemplate } from '../support/stacks.ts';

const bench = useRepairBench();
const forgetQueue = (resources, rest) => ({
  template: t.templateOf({ Queue: t.queue(), ...resources }, rest),
  deleted: ['Queue'],
  verbs: { Queue: 'forget' },
});
const fromSsm = (Default) => ({ Type: 'AWS::SSM::Parameter::Value<String>', Default });

async function expectRefused(sandbox, report, reason) {
  expect([report.result, reasonsOf(report)]).toEqual(['drift-repair-deferred', [reason]]);
  expect(writesOf(sandbox)).toEqual({});
  expect((await cloudFormationOf(sandbox).listChangeSets({ StackName: STACK })).Summaries).toEqual([]);
}

it('refuses when an SSM-typed parameter has moved', async () => {
  putParameter(bench.sandbox, '/label', 'old');
  const scenario = forgetQueue(
    { Topic: t.topic({ DisplayName: t.ref('Label') }) },
    { Parameters: { Label: fromSsm('/label') } },
  );
  const { sandbox, repair } = await bench.wedge(scenario);
  putParameter(sandbox, '/label', 'new');
  await expectRefused(sandbox, await repair(), 'ssm-value-moved');
});

it.each([true, false])('refuses a moved resolve:ssm value (shown by the change set: %s)', async (isShown) => {
  putParameter(bench.sandbox, '/label', 'old');
  const { sandbox, repair } = await bench.wedge(
    forgetQueue({ Topic: t.topic({ DisplayName: '{{resolve:ssm:/label}}' }) }),
  );
  sandbox.world.switches.set('changeSetShowsMovedSsmReference', isShown);
  sandbox.faults.before({ operation: 'CreateChangeSet' }, () => putParameter(sandbox, '/label', 'new'));
  await expectRefused(sandbox, await repair(), 'ssm-value-moved');
});

it('offers no update once a resolve:ssm value has moved', async () => {
  putParameter(bench.sandbox, '/label', 'old');
  const { sandbox, repair } = await bench.wedge(
    forgetQueue({ Topic: t.topic({ DisplayName: '{{resolve:ssm:/label}}' }) }),
  );
  putParameter(sandbox, '/label', 'new');
  const report = await repair();
  expect(report.tickets[0].items[0].verbs).toEqual(['abort', 'recreate', 'leave']);
  expect([reasonsOf(report), report.operations]).toEqual([['ssm-value-moved'], []]);
});

it("goes ahead when only CDK's BootstrapVersion has moved, and keeps every parameter", async () => {
  const version = '/cdk-bootstrap/hnb659fds/version';
  putParameter(bench.sandbox, '/label', 'same');
  const scenario = forgetQueue(
    { Topic: t.topic({ DisplayName: t.ref('Hidden') }), Other: t.topic({ DisplayName: '{{resolve:ssm:/label}}' }) },
    {
      Parameters: { BootstrapVersion: fromSsm(version), Hidden: { Type: 'String', NoEcho: true, Default: 'default' } },
      Rules: {
        Check: { Assertions: [{ Assert: { 'Fn::Not': [{ 'Fn::Contains': [['1'], t.ref('BootstrapVersion')] }] } }] },
      },
    },
  );
  const options = { parameters: { Hidden: 'given' }, tags: { team: 'a' } };
  const { sandbox, repair } = await bench.wedge({ ...scenario, options });
  putParameter(sandbox, version, '31');
  expect((await repair()).result).toBe('drift-repair-applied');
  expect(liveResource(sandbox, STACK, 'Topic').properties.DisplayName).toBe('given');
  const { Stacks } = await cloudFormationOf(sandbox).describeStacks({ StackName: STACK });
  expect(Stacks[0].Tags).toEqual([{ Key: 'team', Value: 'a' }]);
});

it('refuses when a macro gives something else than last time', async () => {
  let DisplayName = 'first';
  steer(bench.sandbox).macros.set('Label', (fragment) => ({
    ...fragment,
    Resources: { ...fragment.Resources, Bystander: t.topic({ DisplayName }) },
  }));
  const { sandbox, repair } = await bench.wedge(forgetQueue({}, { Transform: 'Label' }));
  DisplayName = 'second';
  await expectRefused(sandbox, await repair(), 'unplanned-change');
});

it.each([
  ['unchanged', false],
  ['overwritten', true],
])('looks into a nested stack whose template is %s', async (_, isOverwritten) => {
  const upload = (DisplayName) =>
    uploadTemplate(bench.sandbox, { Resources: { Topic: t.topic({ DisplayName }) } }, { key: 'child' });
  const Child = { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: upload('first') } };
  const { sandbox, repair } = await bench.wedge(forgetQueue({ Child }));
  if (!isOverwritten) return expect((await repair()).result).toBe('drift-repair-applied');
  upload('second');
  await expectRefused(sandbox, await repair(), 'unplanned-change');
});

describe('a row', () => {
  const direct = (attribute) => ({ attribute, evaluation: 'Static', source: 'DirectModification' });
  const knockOn = { attribute: 'Properties', evaluation: 'Dynamic', source: 'ResourceAttribute' };
  const flip = {
    action: 'Modify',
    logicalId: 'A',
    type: 'AWS::SQS::Queue',
    replacement: 'False',
    scope: ['DeletionPolicy', 'Metadata'],
    details: [direct('DeletionPolicy'), direct('Metadata')],
  };
  const other = { ...flip, logicalId: 'B', scope: ['Properties'], details: [knockOn] };
  const passes = (rows, change = 'flip') => departures(rows, new Map([['A', change]])).length === 0;

  it.each([
    ['the flip', [flip], true],
    ['a dependant that may read a new value', [flip, other], true],
    ['no change at all', [], false],
    ['a property of the flipped resource', [{ ...flip, details: [...flip.details, direct('Properties')] }], false],
    ['a scope with no detail', [{ ...flip, scope: ['Metadata', 'Tags'] }], false],
    ['a replacement', [flip, { ...other, replacement: 'True' }], false],
    ['a possible replacement of data', [flip, { ...other, replacement: 'Conditional' }], false],
    ['a custom resource', [flip, { ...other, type: 'Custom::Seed' }], false],
    ['a direct change', [flip, { ...other, details: [direct('Properties')] }], false],
    [
      'a dynamic change with no cause',
      [flip, { ...other, details: [{ ...knockOn, source: 'DirectModification' }] }],
      false,
    ],
    ['a change with no details', [flip, { ...other, scope: [], details: [] }], false],
    ['an addition', [flip, { ...other, action: 'Add' }], false],
    ['a removal', [flip, { ...other, action: 'Remove' }], false],
    ['a nested stack that shows nothing', [flip, { ...other, type: 'AWS::CloudFormation::Stack' }], false],
  ])('with %s', (_, rows, isAllowed) => expect(passes(rows)).toBe(isAllowed));

  it('that deletes what should be retained is refused', () => {
    const removal = { ...flip, action: 'Remove', scope: [], details: [] };
    expect(passes([{ ...removal, policyAction: 'Retain' }], 'remove-retained')).toBe(true);
    expect(passes([{ ...removal, policyAction: 'Delete' }], 'remove-retained')).toBe(false);
  });
});
