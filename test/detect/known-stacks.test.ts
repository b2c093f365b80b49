import { describe, expect, it } from 'vitest';
import { inventoryRecords } from '../../core/records/inventory.ts';
import { knowStacks } from '../../core/stacks/known-stacks.ts';
import { useAccount } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount();
const guard = (name) => r.policy({ Roles: [name], PolicyDocument: r.allowing('s3:GetObject', '*') });
const putBackBy = ({ tickets }) =>
  tickets
    .filter(({ stackName }) => stackName !== 'Guarding')
    .map(({ items }) => items[0].steps.recreate.join(' ').match(/\w+\/Guard/)?.[0]);

async function scanCounting(request) {
  let report;
  const calls = await aws.callsOf(async () => {
    report = await aws.scan(request);
  });
  const stacksOf = (name) =>
    calls
      .filter(({ operation, input }) => operation === name && input.TemplateStage !== 'Original' && !input.NextToken)
      .map(({ input }) => input.StackName?.split('/')[1] ?? '*')
      .sort();
  return { report, stacksOf };
}

describe("a ticket's search of the other stacks", () => {
  async function estate() {
    for (const name of ['one', 'two']) await aws.deploy(name, { Role: r.role({ RoleName: name }) });
    await aws.deploy('Guarding', { Guard: guard('one') });
    return ['Guarding', 'one', 'two', ...(await aws.seed(20, { Jobs: r.queue() }))].sort();
  }

  it('reads nothing that a first scan reads anyway', async () => {
    const names = await estate();
    for (const name of ['one', 'two']) await aws.remove(name, 'Role');
    const { report, stacksOf } = await scanCounting();
    expect(putBackBy(report)).toEqual(['Guarding/Guard', undefined]);
    expect([stacksOf('GetTemplate'), stacksOf('ListStackResources')]).toEqual([names, names]);
    expect(stacksOf('DescribeStacks').filter((name) => name === '*')).toHaveLength(1);
  });

  it.each([{}, { stacks: ['one'] }])('later reads only the stacks that attach something: %j', async (request) => {
    await estate();
    await aws.scan();
    await aws.remove('one', 'Role');
    const { report, stacksOf } = await scanCounting(request);
    expect(putBackBy(report)).toEqual(['Guarding/Guard']);
    expect(stacksOf('GetTemplate')).toEqual(['Guarding', 'one']);
  });

  it('looks, for every ticket, only into stacks that one shared pass could not rule out', async () => {
    await estate();
    const { stacks } = aws.ports.cloud;
    const [one, two] = await Promise.all(['one', 'two'].map((name) => stacks.describeStack(name)));
    const getTemplate = (id, stage) =>
      id === two.id ? Promise.reject(new Error('No')) : stacks.getTemplate(id, stage);
    const known = knowStacks({ ...stacks, getTemplate });
    const [first, second] = await Promise.all([known.toSearch(one.id), known.toSearch(two.id)]);
    expect(first.map(({ name }) => name).sort()).toEqual(['Guarding', 'one', 'two']);
    expect(second).toBe(first);
  });

  it('tells the scan when a ticket begins to wait for that pass, and not once it is over', async () => {
    await estate();
    const known = knowStacks(aws.ports.cloud.stacks);
    const told = [];
    for (const id of ['early', 'late']) known.untilSearch(id).then(() => told.push(id));
    await known.toSearch('early');
    await known.toSearch('late');
    expect(told).toEqual(['early']);
  });

  it('sees what a stack has attached since it was last scanned', async () => {
    await aws.deploy('one', { Role: r.role({ RoleName: 'one' }) });
    await aws.deploy('Late', { Jobs: r.queue() });
    await aws.scan();
    await aws.deploy('Late', { Jobs: r.queue(), Guard: guard('one') });
    await aws.remove('one', 'Role');
    expect(putBackBy(await aws.scan({ stacks: ['one'] }))).toEqual(['Late/Guard']);
  });

  it.each([undefined, { catalog: 'older', attaches: [], readsParameters: false }])(
    'reads a stack that another version of Unwedge recorded: %j',
    async (reach) => {
      await estate();
      await aws.scan();
      const records = inventoryRecords(aws.ports.store, aws.ports.cloud.place);
      const { id } = await aws.ports.cloud.stacks.describeStack('Guarding');
      await records.put(id, { ...(await records.get(id)).value, reach });
      await aws.remove('one', 'Role');
      expect(putBackBy(await aws.scan({ stacks: ['one'] }))).toEqual(['Guarding/Guard']);
    },
  );
});

describe("a CDK stack's template", () => {
  const Parameters = { BootstrapVersion: { Type: 'String', Default: '28' } };
  async function stagesRead(name) {
    await aws.remove('App', name);
    let report;
    const calls = await aws.callsOf(async () => {
      report = await aws.scan();
    });
    expect(report.tickets).toMatchObject([{ items: [{ logicalId: name }] }]);
    return calls.filter(({ operation }) => operation === 'GetTemplate').map(({ input }) => input.TemplateStage);
  }

  it('is read once, also for a ticket', async () => {
    await aws.deploy('App', { Jobs: r.queue() }, { sections: { Parameters } });
    expect(await stagesRead('Jobs')).toEqual(['Original']);
  });

  it('is read at both stages if a transform made a resource', async () => {
    const loop = { 'Fn::ForEach::Queues': ['Name', ['A', 'B'], { [`Jobs$${'{Name}'}`]: r.queue() }] };
    const sections = { Parameters, Transform: 'AWS::LanguageExtensions' };
    await aws.deploy('App', loop, { sections, Capabilities: ['CAPABILITY_AUTO_EXPAND'] });
    expect(await stagesRead('JobsB')).toEqual(['Original', 'Processed']);
  });
});
