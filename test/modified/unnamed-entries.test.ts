import { expect, it } from 'vitest';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { modifyOutOfBand, STACK } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { liveResource } from '../support/stacks.ts';

const bench = useRepairBench();
const [OWN, FIRST, SECOND] = ['Own', 'First', 'Second'].map((name) => `arn:aws:iam::aws:policy/${name}`);

async function roleWith(declared, live) {
  const wedged = await bench.wedge({
    template: t.templateOf({ Role: t.role(declared) }),
    modified: { Role: live },
    reason: 'Meant',
  });
  return {
    ...wedged,
    edit: (properties) => modifyOutOfBand(wedged.sandbox, 'Role', properties),
    tickets: async () => (await wedged.driver.scan(STACK, { properties: true })).tickets,
  };
}

it('keeps a ticket and an exception when the service lists the same entries in another order', async () => {
  const { repair, edit, tickets } = await roleWith({ ManagedPolicyArns: [OWN] }, { ManagedPolicyArns: [OWN, FIRST] });
  const [{ digest }] = await tickets();
  edit({ ManagedPolicyArns: [FIRST, OWN] });
  expect(await tickets()).toMatchObject([{ digest }]);
  await repair({ Role: 'accept' });
  edit({ ManagedPolicyArns: [OWN, FIRST] });
  expect(await tickets()).toEqual([]);
});

it('takes a policy off a role that declares none', async () => {
  const { sandbox, repair } = await roleWith({}, { ManagedPolicyArns: [FIRST] });
  await repair({ Role: 'revert' });
  expect(liveResource(sandbox, STACK, 'Role').properties.ManagedPolicyArns).toEqual([]);
});

it('accepts a statement that no template declares', async () => {
  const RepositoryPolicyText = { Statement: [{ Effect: 'Allow', Principal: '*', Action: 'ecr:*' }] };
  const { repair, driver } = await bench.wedge({
    template: t.templateOf({ Images: { Type: 'AWS::ECR::Repository', Properties: {} } }),
    modified: { Images: { RepositoryPolicyText } },
    reason: 'Meant',
  });
  await repair({ Images: 'accept' });
  expect(await driver.scan(STACK, { properties: true })).toMatchObject({
    tickets: [],
    ignored: [{ path: 'PolicyStatements.+' }],
  });
});

it('keeps the exception for one added entry when another is accepted in its place', async () => {
  const { repair, edit, tickets } = await roleWith({ ManagedPolicyArns: [OWN] }, { ManagedPolicyArns: [OWN, FIRST] });
  await repair({ Role: 'accept' });
  edit({ ManagedPolicyArns: [OWN, SECOND, FIRST] });
  expect((await tickets())[0].items[0].differences).toMatchObject([{ live: `"${SECOND}"` }]);
  await repair({ Role: 'accept' });
  expect(await tickets()).toEqual([]);
});

it('completes the revert of one added entry beside an accepted one', async () => {
  const { sandbox, repair, edit } = await roleWith({ ManagedPolicyArns: [OWN] }, { ManagedPolicyArns: [OWN, FIRST] });
  await repair({ Role: 'accept' });
  edit({ ManagedPolicyArns: [OWN, SECOND, FIRST] });
  expect((await repair({ Role: 'revert' })).operations).toMatchObject([{ phase: 'completed' }]);
  expect(liveResource(sandbox, STACK, 'Role').properties.ManagedPolicyArns).toEqual([OWN, FIRST]);
});

it('removes neither of two entries when an unknown declared one could be either', async () => {
  const { sandbox, repair } = await bench.wedge({
    template: t.templateOf(
      { Role: t.role({ ManagedPolicyArns: [t.ref('Own')] }) },
      { Parameters: { Own: { Type: 'String', NoEcho: true, Default: OWN } } },
    ),
    modified: { Role: { ManagedPolicyArns: [FIRST, OWN] } },
  });
  const report = await repair({ Role: 'revert' });
  expect(liveResource(sandbox, STACK, 'Role').properties.ManagedPolicyArns).toEqual([FIRST, OWN]);
  expect(reasonsOf(report)).toEqual(['unresolved-property']);
});

it('keeps an exception when a policy comes back with its principals and keys in another order', async () => {
  const trusting = (...Service) => ({ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service } });
  const trust = (statement) => ({ AssumeRolePolicyDocument: { Statement: [statement] } });
  const { repair, edit, tickets } = await roleWith({}, trust(trusting('a.amazonaws.com', 'b.amazonaws.com')));
  await repair({ Role: 'accept' });
  edit(trust(Object.fromEntries(Object.entries(trusting('b.amazonaws.com', 'a.amazonaws.com')).reverse())));
  expect(await tickets()).toEqual([]);
  edit(trust(trusting('b.amazonaws.com', 'c.amazonaws.com')));
  expect(await tickets()).toHaveLength(1);
});

it('reopens an exception when a list whose order matters is put in yet another order', async () => {
  const layers = (...versions) => ({
    Layers: versions.map((n) => `arn:aws:lambda:us-east-1:999999999999:layer:l:${n}`),
  });
  const { sandbox, driver, repair } = await bench.wedge({
    template: t.templateOf({ Role: t.role(), Function: t.lambdaFunction(layers(1, 2, 3)) }),
    modified: { Function: layers(2, 1, 3) },
    reason: 'Meant',
  });
  expect((await repair({ Function: 'accept' })).result).toBe('drift-repair-applied');
  modifyOutOfBand(sandbox, 'Function', layers(3, 2, 1));
  expect((await driver.scan(STACK, { properties: true })).tickets).toHaveLength(1);
});
