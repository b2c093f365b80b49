import { describe, expect, it } from 'vitest';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { child, consumer, producer, SELECTED, siblings } from '../support/siblings.ts';
import {
  cloudFormationOf,
  deleteOutOfBand,
  deploy,
  liveResource,
  putParameter,
  stackOf,
  stackState,
  uploadTemplate,
} from '../support/stacks.ts';

const bench = useRepairBench();
const wedge = (resources) =>
  bench.wedge({
    template: t.templateOf({ Queue: t.queue(), ...resources }),
    deleted: ['Queue'],
    verbs: { Queue: 'forget' },
    converge: 'now',
  });
const buckets = () => [...bench.sandbox.world.region().resources.list('AWS::S3::Bucket')];
const waiting = async () => (await cloudFormationOf(bench.sandbox).listChangeSets({ StackName: STACK })).Summaries;
const childId = (logicalId) => stackOf(bench.sandbox, STACK).resources.get(logicalId).instance.physicalId;

async function expectRepaired({ sandbox, repair }) {
  const before = buckets();
  const report = await repair();
  expect([report.result, reasonsOf(report)]).toEqual(['drift-repair-applied', []]);
  expect((await stackState(sandbox, STACK)).physicalIds).not.toHaveProperty('Queue');
  expect(buckets()).toEqual(before);
  expect(await waiting()).toEqual([]);
}

async function expectRefused({ sandbox, repair }) {
  sandbox.calls.length = 0;
  expect(reasonsOf(await repair())).toEqual([expect.stringMatching(/^(unplanned-change|change-set-failed)$/)]);
  expect(writesOf(sandbox)).toEqual({});
  expect(await waiting()).toEqual([]);
}

describe.each([
  ['shows a false replacement', undefined],
  ['fails on Fn::Select', SELECTED],
])("a child that takes a sibling's output, and so %s,", (_, name) => {
  const family = (more?) => siblings(bench.sandbox, consumer(name, more));

  it('does not stop a repair', async () => expectRepaired(await wedge(family())));

  it('does not stop one from a level further down', async () =>
    expectRepaired(await wedge({ Middle: child(bench.sandbox, 'middle', { Resources: family() }) })));

  it.each([
    ['consumer', consumer(name, { Added: t.topic() })],
    ['producer', producer('other-name')],
  ])("stops it when the %s's template has been overwritten", async (key, template) => {
    const wedged = await wedge(family());
    uploadTemplate(bench.sandbox, template, { key });
    await expectRefused(wedged);
  });

  it('stops it when a template a level further down has been overwritten', async () => {
    const wedged = await wedge({ Middle: child(bench.sandbox, 'middle', { Resources: family() }) });
    uploadTemplate(bench.sandbox, producer('other-name'), { key: 'producer' });
    await expectRefused(wedged);
  });

  it('stops it when the child was given another value by hand', async () => {
    const wedged = await wedge(family());
    await deploy(bench.sandbox, childId('Consumer'), JSON.stringify(consumer(name, undefined)), {
      parameters: { Names: 'by-hand' },
    });
    await expectRefused(wedged);
  });

  it('stops it when an SSM value that the child reads has moved', async () => {
    putParameter(bench.sandbox, '/label', 'old');
    const wedged = await wedge(family({ News: t.topic({ DisplayName: '{{resolve:ssm:/label}}' }) }));
    putParameter(bench.sandbox, '/label', 'new');
    await expectRefused(wedged);
  });
});

it('gets past a NoEcho parameter, unless a child has been deployed on its own', async () => {
  const hidden = { ...consumer(), Parameters: { Names: { Type: 'String', NoEcho: true } } };
  await expectRepaired(await wedge(siblings(bench.sandbox, hidden)));
  bench.sandbox.reset();
  const wedged = await wedge(siblings(bench.sandbox, hidden));
  await deploy(bench.sandbox, childId('Consumer'), JSON.stringify(hidden), { parameters: { Names: 'by-hand' } });
  await expectRefused(wedged);
});

it('stops when the failed nested change set has kept no template to compare', async () => {
  const wedged = await wedge(siblings(bench.sandbox, consumer(SELECTED)));
  bench.sandbox.world.switches.set('failedChangeSetKeepsTemplate', false);
  await expectRefused(wedged);
});

it('looks at the children again if the change set without them has waited', async () => {
  const wedged = await wedge(siblings(bench.sandbox, consumer(SELECTED)));
  const isWithout = ({ input }) => !input.IncludeNestedStacks;
  bench.sandbox.faults.after({ operation: 'CreateChangeSet', when: isWithout, times: 1 }, () => {
    wedged.ports.clock.skip(6 * 60_000);
    uploadTemplate(bench.sandbox, producer('other-name'), { key: 'producer' });
  });
  await expectRefused(wedged);
});

it("rebuilds what one output carries, though the reader's other parameter shows a false replacement", async () => {
  const { sandbox } = bench;
  const Api = { Type: 'AWS::ApiGatewayV2::Api', Properties: { Name: 'api', ProtocolType: 'HTTP' } };
  const producing = { Resources: { Api }, Outputs: { ...producer().Outputs, Id: { Value: t.ref('Api') } } };
  const consuming = consumer(undefined, { User: t.parameter({ Value: t.ref('Id') }) });
  const output = (name) => ({ 'Fn::GetAtt': ['Producer', `Outputs.${name}`] });
  const resources = {
    Producer: child(sandbox, 'producer', producing),
    Consumer: child(
      sandbox,
      'consumer',
      { ...consuming, Parameters: { ...consuming.Parameters, Id: { Type: 'String' } } },
      { Names: output('Names'), Id: output('Id') },
    ),
  };
  const { driver } = await bench.wedge({ template: t.templateOf(resources), deleted: [] });
  const before = buckets();
  const name = await deleteOutOfBand(sandbox, childId('Producer'), 'Api');
  const report = await driver.repair(STACK, { remediate: [{ name, verb: 'recreate' }] });
  expect([report.result, report.deferrals]).toEqual(['drift-repair-applied', []]);
  const { physicalId } = liveResource(sandbox, childId('Producer'), 'Api');
  expect(liveResource(sandbox, childId('Consumer'), 'User').properties.Value).toBe(physicalId);
  expect(buckets()).toEqual(before);
});
