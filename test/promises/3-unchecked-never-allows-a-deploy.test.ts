import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { describe, expect, it } from 'vitest';
import { preflight } from '../../core/preview/preflight/preflight.ts';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { uploadTemplate } from '../support/stacks.ts';

const aws = useAccount();
const Keep = r.topic();
const orders = r.table({ TableName: 'orders' });
const ALLOWED = ['deploy-allowed'];
const DESTROYS = ['deploy-blocked', 'removal-destroys-data'];
const IN_DOUBT = ['deploy-blocked', 'data-in-doubt'];

const check = (Resources, { sections, ...request } = {}) =>
  preflight({ stacks: ['App'], templateText: JSON.stringify({ ...sections, Resources }), ...request }, aws.ports);

async function ruling(Resources, options) {
  const { result, blockers } = await check(Resources, options);
  return [result, ...blockers.map(({ reason }) => reason)];
}

async function makeNamesake(stack = 'App', TableName = 'orders') {
  await aws.remove(stack, 'Data');
  aws.pass(60);
  await new DynamoDB(aws.sandbox.connection()).createTable({ ...orders.Properties, TableName });
}

describe('a stack that could not be read is never allowed', () => {
  it.each(['DescribeStacks', 'ListStackResources', 'GetTemplate'])('with %s refused', async (operation) => {
    await aws.deploy('App', { Keep });
    aws.faults.deny({ operation });
    const unread = [{ stackPath: 'App', explanation: expect.stringContaining(operation) }];
    for (const report of [await preflight({ stacks: ['App'] }, aws.ports), await check({ Keep })]) {
      expect(report).toMatchObject({ result: 'deploy-unchecked', stacks: [], unread });
    }
  });

  it('with a nested stack unread, or an update under way', async () => {
    const Child = aws.nested({ Keep });
    const { ids } = await aws.deploy('App', { Keep, Child });
    const mend = aws.faults.deny({
      operation: 'ListStackResources',
      when: ({ input }) => input.StackName === ids.Child,
    });
    expect(await check({ Keep, Child })).toMatchObject({ stacks: ['App'], unread: [{ stackPath: 'App~Child' }] });
    mend();
    const held = aws.controls.hold({ stack: 'App', status: 'UPDATE_IN_PROGRESS' });
    const deploying = aws.change('App', 'Keep', { DisplayName: 'new' });
    await held.reached;
    const report = await check({ Keep, Child });
    held.release();
    await deploying;
    expect(report.result).toBe('deploy-unchecked');
  });

  it('and the CLI exits 2', async () => {
    await aws.deploy('App', { Keep });
    aws.faults.deny({ operation: 'ListStackResources' });
    const { code, stdout } = await runCli(aws.sandbox, ['preflight', 'App']);
    expect([code, stdout]).toEqual([2, expect.stringMatching(/^Deploy not checked: 1 stack could not be read/)]);
    expect(stdout).not.toContain('allowed');
  });
});

describe('a deploy that may delete data in doubt is blocked, and one that leaves it alone is not', () => {
  const parameter = (Default) => ({ Parameters: { Name: { Type: 'String', Default } } });
  const byParameter = r.table({ TableName: { Ref: 'Name' } });
  const given = (value) => [{ key: 'Name', value }];

  it.each([
    ['a namesake', makeNamesake, DESTROYS],
    ['a denial', () => aws.faults.deny({ service: 'dynamodb' }), IN_DOUBT],
    ['a throttle of the single read', () => aws.faults.throttle({ operation: 'DescribeTable' }), IN_DOUBT],
    ['no doubt', () => {}, ALLOWED],
  ])('%s, however the deploy lets go of it', async (_, cloud, expected) => {
    const others = Object.fromEntries(Array.from({ length: 6 }, (_, index) => [`Other${index}`, r.table()]));
    const sections = { ...parameter('orders'), Conditions: { On: { 'Fn::Equals': [{ Ref: 'Name' }, 'orders'] } } };
    await aws.deploy('App', { ...others, Data: byParameter }, { sections });
    await cloud();
    const ruled = async (Data, options) => {
      const { blockers } = await check({ ...others, Data }, { sections, ...options });
      const reasons = blockers.filter(({ logicalId }) => logicalId === 'Data').map(({ reason }) => reason);
      return reasons.length > 0 ? ['deploy-blocked', ...reasons] : ALLOWED;
    };
    const sales = r.table({ TableName: 'sales' });
    expect(await ruled(undefined)).toEqual(expected);
    expect(await ruled(sales)).toEqual(expected);
    expect(await ruled({ ...sales, DeletionPolicy: 'Retain' })).toEqual(expected);
    expect(await ruled(r.topic())).toEqual(expected);
    expect(await ruled({ ...orders, Condition: 'On' }, { parameters: given('off') })).toEqual(expected);
    expect(await ruled(byParameter, { parameters: given('sales') })).toEqual(expected);
    expect(await ruled(byParameter, { sections: parameter('sales') })).toEqual(expected);
    expect(await ruled(byParameter, { sections: { ...sections, Transform: 'Rewrite' } })).toEqual(expected);

    expect(await ruling({ ...others, Data: byParameter }, { sections })).toEqual(ALLOWED);
    expect(await ruled({ ...orders, Condition: 'On' })).toEqual(ALLOWED);
    expect(await ruled(r.table({ TableName: 'orders', DeletionProtectionEnabled: true }))).toEqual(ALLOWED);
    expect(await ruled({ ...sales, UpdateReplacePolicy: 'Retain' })).toEqual(ALLOWED);
    expect(await ruled(byParameter, { sections: parameter('sales'), parameters: given('orders') })).toEqual(ALLOWED);
  });

  it('through a dependency that is replaced', async () => {
    const Data = r.table({ TableName: { 'Fn::GetAtt': ['Keep', 'TopicName'] } });
    await aws.deploy('App', { Keep: r.topic({ TopicName: 'orders' }), Data });
    await makeNamesake();
    expect(await ruling({ Keep: r.topic({ TopicName: 'sales' }), Data })).toEqual(DESTROYS);
    expect(await ruling({ Keep: r.topic({ TopicName: 'orders', DisplayName: 'x' }), Data })).toEqual(ALLOWED);
  });

  it('through a name that Parameter Store holds, which is no doubt by itself', async () => {
    const Data = r.table({ TableName: '{{resolve:ssm:/aws/service/name}}' });
    const { ids } = await aws.deploy('App', { Keep, Data });
    expect(await ruling({ Keep })).toEqual(ALLOWED);
    await makeNamesake('App', ids.Data);
    expect(await ruling({ Keep, Data })).toEqual(DESTROYS);
  });

  it('inside a nested stack that is dropped, changed or given other parameters', async () => {
    const TemplateURL = uploadTemplate(aws.sandbox, { ...parameter('x'), Resources: { Keep, Data: byParameter } });
    const child = (Name) => ({ Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL, Parameters: { Name } } });
    const { ids } = await aws.deploy('App', { Keep, Child: child('orders') });
    await makeNamesake(ids.Child);
    expect(await ruling({ Keep })).toEqual(DESTROYS);
    expect(await ruling({ Keep, Child: child('sales') })).toEqual(DESTROYS);
    expect(await ruling({ Keep, Child: aws.nested({ Keep }) })).toEqual(DESTROYS);
    expect(await ruling({ Keep, Child: child('orders') })).toEqual(ALLOWED);
    await aws.deploy('App', { Keep, Child: { ...child('orders'), DeletionPolicy: 'Retain' } });
    expect(await ruling({ Keep })).toEqual(ALLOWED);
  });

  it("by a cloud assembly's nested template", async () => {
    const { ids } = await aws.deploy('App', { Child: aws.nested({ Keep, Data: orders }) });
    await makeNamesake(ids.Child);
    const folder = scratchFolder();
    const write = (name, content) => writeFileSync(join(folder, name), JSON.stringify(content));
    const App = { type: 'aws:cloudformation:stack', properties: { templateFile: 'app.json' } };
    write('manifest.json', { version: '48.0.0', artifacts: { App } });
    write('app.json', {
      Resources: { Child: { ...aws.nested({ Keep }), Metadata: { 'aws:asset:path': 'child.json' } } },
    });
    write('child.json', { Resources: { Data: orders } });
    expect((await runCli(aws.sandbox, ['preflight', folder])).code).toBe(0);
    write('child.json', { Resources: { Keep } });
    expect((await runCli(aws.sandbox, ['preflight', folder])).code).toBe(3);
  });

  it('a secret that can be restored, whether its probe answers or not', async () => {
    await aws.deploy('App', { Keep, Data: r.secret({ Name: 'one' }) });
    await aws.remove('App', 'Data', { soft: true });
    expect(await ruling({ Keep, Data: r.secret({ Name: 'two' }) })).toEqual(DESTROYS);
    aws.faults.throttle({ service: 'secrets-manager' });
    expect(await ruling({ Keep })).toEqual(IN_DOUBT);
  });

  it('a custom resource whose provider was given a namesake to look after', async () => {
    const Callout = r.custom({ ServiceToken: { Ref: 'Keep' }, TableName: { Ref: 'Data' } });
    await aws.deploy('App', { Keep, Callout, Data: orders });
    expect(await ruling({ Keep, Data: orders })).toEqual(ALLOWED);
    await makeNamesake();
    expect(await ruling({ Keep, Data: orders })).toEqual(IN_DOUBT);
    expect(await ruling({ Keep, Callout, Data: orders })).toEqual(ALLOWED);
  });

  it('but not what is retained, holds no data, or is a custom resource', async () => {
    const Callout = r.custom({ ServiceToken: { Ref: 'Keep' } });
    await aws.deploy('App', { Keep, Callout, News: r.topic(), Data: { ...orders, DeletionPolicy: 'Retain' } });
    aws.faults.deny({ service: 'dynamodb' });
    aws.faults.deny({ service: 'sns' });
    const { result, warnings } = await check({ Keep });
    expect(result).toBe('deploy-allowed');
    expect(warnings).toContainEqual(expect.objectContaining({ logicalId: 'Callout', reason: 'data-not-checked' }));
  });
});

it('lets a deploy give a deleted resource a new name, and refuses a parameter that no template has', async () => {
  await aws.deploy('App', { Data: orders });
  await aws.remove('App', 'Data');
  expect((await check({ Data: r.table({ TableName: 'sales' }) })).converging).toMatchObject([{ logicalId: 'Data' }]);
  const rekeyed = r.table({ TableName: 'orders', KeySchema: [{ AttributeName: 'other', KeyType: 'HASH' }] });
  expect(await ruling({ Data: rekeyed })).toEqual(['deploy-blocked', 'resource-deleted']);
  const parameters = [{ key: 'Nmae', value: 'x' }];
  await expect(check({ Data: orders }, { parameters })).rejects.toMatchObject({ name: 'BadInput' });
});
