import { describe, expect, it } from 'vitest';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { itemsOf, openFindings, STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy, liveResource, stackOf } from '../support/stacks.ts';

const bench = useRepairBench();

const READ = {
  'a table that an Output reads': [{ Gone: t.table() }, { Outputs: { Arn: { Value: t.arnOf('Gone') } } }],
  'a queue that a live resource reads': [{ Gone: t.queue(), Reader: t.parameter({ Value: t.arnOf('Gone') }) }],
  'a key that a live resource reads': [{ Gone: t.key(), Reader: t.parameter({ Value: t.arnOf('Gone') }) }],
  'a role that a function runs as': [{ Gone: t.role(), Function: t.lambdaFunction({ Role: t.arnOf('Gone') }) }],
};

describe.each(Object.entries(READ))('for %s', (_, [resources, rest]) => {
  it.each(['recreate', 'forget'])('%s is on the ticket, and runs to its end', async (verb) => {
    const { sandbox, driver, repair } = await bench.wedge({
      template: t.templateOf(resources, rest),
      deleted: ['Gone'],
    });
    expect((await itemsOf(driver)).Gone.verbs).toContain(verb);
    expect(await repair({ Gone: verb })).toMatchObject({
      result: 'drift-repair-applied',
      failed: false,
      deferrals: [],
    });
    expect(stackOf(sandbox, STACK).status).toMatch(/^(CREATE|UPDATE)_COMPLETE$/);
  });
});

it.each([
  ['non-ascii-template', { Greeting: t.parameter({ Value: 'Café' }) }, {}],
  ['template-too-large', {}, { Metadata: { Padding: 'x'.repeat(52_000) } }],
])('withholds an edit for %s on the ticket, and takes no lock for it', async (reason, resources, rest) => {
  const template = t.templateOf({ Queue: t.queue(), ...resources }, rest);
  const { sandbox, driver, repair } = await bench.wedge({ template, deleted: ['Queue'] });
  expect((await itemsOf(driver)).Queue).toMatchObject({
    verbs: ['abort', 'recreate', 'leave'],
    withheld: [{ verb: 'forget', reason }],
  });
  expect((await repair({ Queue: 'forget' })).result).toBe('destruction-consent-required');
  expect([writesOf(sandbox), await driver.operations()]).toEqual([{}, []]);
  expect((await repair({ Queue: 'recreate' })).result).toBe('drift-repair-applied');
});

it('offers no recreation of a listener rule while its listener, in another stack, is gone', async () => {
  const { sandbox } = bench;
  const of = (type, Properties) => ({ Type: `AWS::ElasticLoadBalancingV2::${type}`, Properties });
  const actions = [{ Type: 'fixed-response', FixedResponseConfig: { StatusCode: '404' } }];
  const edge = await deploy(sandbox, 'Edge', {
    Resources: {
      Balancer: of('LoadBalancer', {}),
      Listener: of('Listener', { LoadBalancerArn: t.ref('Balancer'), Port: 80, DefaultActions: actions }),
    },
    Outputs: { Listener: { Value: t.ref('Listener'), Export: { Name: 'listener' } } },
  });
  expect(edge.failures).toEqual([]);
  const Rule = of('ListenerRule', {
    ListenerArn: { 'Fn::ImportValue': 'listener' },
    Priority: 1,
    Actions: actions,
    Conditions: [{ Field: 'path-pattern', Values: ['/'] }],
  });
  const { driver, repair } = await bench.wedge({ template: t.templateOf({ Rule }), deleted: ['Rule'] });
  expect((await itemsOf(driver)).Rule.verbs).toContain('recreate');

  await deleteOutOfBand(sandbox, 'Edge', 'Listener');
  const report = await repair({ Rule: 'recreate' });
  expect(report.deferrals).toMatchObject([
    { reason: 'dependency-missing', explanation: expect.stringContaining('Edge') },
  ]);
  expect(writesOf(sandbox)).toEqual({});
});

it('restores a key although what shares its ticket is left, which stays a finding', async () => {
  const template = t.templateOf({ Key: t.key(), Table: t.table() });
  const { sandbox, driver, repair } = await bench.wedge({ template, pending: ['Key'], deleted: ['Table'] });
  expect(await repair({ Key: 'restore', Table: 'leave' })).toMatchObject({
    failed: false,
    operations: [{ phase: 'completed' }],
  });
  expect(liveResource(sandbox, STACK, 'Key').softDeletion).toBeUndefined();
  expect(writesOf(sandbox)).toEqual({ CancelKeyDeletion: 1, EnableKey: 1 });
  expect([await openFindings(driver), Object.keys(await itemsOf(driver))]).toEqual([['Table confirmed'], ['Table']]);
});

it('refuses a new id for what a forgotten resource would still read', async () => {
  const template = t.templateOf({ Key: t.key(), Alias: t.alias() });
  const { sandbox, repair } = await bench.wedge({ template, deleted: ['Key'] });
  expect(reasonsOf(await repair({ Key: 'recreate', Alias: 'forget' }))).toEqual(['conflicting-verbs']);
  expect(writesOf(sandbox)).toEqual({});
  const report = await repair({ Key: 'recreate', Alias: 'forget' }, { converge: 'now' });
  expect(report).toMatchObject({ failed: false, operations: [{ phase: 'completed' }] });
});

it('refuses to recreate what needs an item that is left', async () => {
  const template = t.templateOf({ Role: t.role(), Function: t.lambdaFunction() });
  const { sandbox, repair } = await bench.wedge({ template, deleted: ['Role', 'Function'] });
  expect(reasonsOf(await repair({ Role: 'leave', Function: 'recreate' }))).toEqual(['conflicting-verbs']);
  expect(writesOf(sandbox)).toEqual({});
});
