import { expect, it } from 'vitest';
import { useRepairBench } from '../support/repair/bench.ts';
import { writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';

const bench = useRepairBench();
const Api = { Type: 'AWS::ApiGateway::RestApi', Properties: { Name: 'shop' } };
const wedgeWithRole = (name) => {
  const Role = t.role({ ...name, Path: { 'Fn::Join': ['', ['/', t.ref('Api'), '/']] } });
  return bench.wedge({ template: t.templateOf({ Api, Role }), deleted: ['Api'] });
};

it('does not start a rebuild that would replace a reader under the same custom name', async () => {
  const { sandbox, repair } = await wedgeWithRole({ RoleName: 'caller' });
  expect((await repair({ Api: 'recreate' })).deferrals).toContainEqual(
    expect.objectContaining({ reason: 'live-dependants', explanation: expect.stringContaining('custom name') }),
  );
  expect(writesOf(sandbox)).toEqual({});
});

it.each([
  ['is generated', {}],
  ['changes with the id', { RoleName: { 'Fn::Join': ['-', ['caller', t.ref('Api')]] } }],
])('replaces a reader whose name %s', async (_, name) => {
  const { repair } = await wedgeWithRole(name);
  expect((await repair({ Api: 'recreate' })).result).toBe('drift-repair-applied');
});
