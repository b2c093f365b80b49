import { expect, it } from 'vitest';
import { useRepairBench } from '../support/repair/bench.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import * as t from '../support/repair/templates.ts';
import { child } from '../support/siblings.ts';
import { deleteOutOfBand, deploy, liveResource } from '../support/stacks.ts';

const bench = useRepairBench();
const Api = { Type: 'AWS::ApiGateway::RestApi', Properties: { Name: 'shop' } };
const consumer = {
  Parameters: { ApiId: { Type: 'String' } },
  Resources: {
    Rule: { Type: 'AWS::Events::Rule', Properties: { ScheduleExpression: 'rate(1 day)' } },
    Link: t.parameter({ Value: { 'Fn::Join': [' ', [t.ref('ApiId'), t.arnOf('Rule')]] } }),
  },
};

it.each(['parent', 'sibling'])('repairs a nested stack before the %s whose new id reaches it', async (kind) => {
  const { sandbox } = bench;
  const producer = t.templateOf({ Api }, { Outputs: { Id: { Value: t.ref('Api') } } });
  const [source, ApiId] =
    kind === 'parent'
      ? [{ Api }, t.ref('Api')]
      : [{ Front: child(sandbox, 'front', producer) }, { 'Fn::GetAtt': ['Front', 'Outputs.Id'] }];
  const Resources = { ...source, Jobs: child(sandbox, 'jobs', consumer, { ApiId }) };
  const { Front = 'App', Jobs } = (await deploy(sandbox, 'App', { Resources })).physicalIds;
  const names = [await deleteOutOfBand(sandbox, Front, 'Api'), await deleteOutOfBand(sandbox, Jobs, 'Rule')];
  sandbox.world.clock.advance(120_000);

  const driver = await inProcessDriver(sandbox);
  const remediate = names.map((name) => ({ name, verb: 'recreate' }));
  const { result, deferrals } = await driver.repair('App', { remediate, converge: 'deploy' });
  expect([result, deferrals]).toEqual(['drift-repair-applied', []]);
  expect(liveResource(sandbox, Jobs, 'Link').properties.Value).toBe(
    `${liveResource(sandbox, Front, 'Api').physicalId} ${liveResource(sandbox, Jobs, 'Rule').attributes.Arn}`,
  );
});
