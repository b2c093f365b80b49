import { expect, it } from 'vitest';
import { openFindings } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy, liveResource, stackState } from '../support/stacks.ts';
import { of, RETIRED, useStuckBench, withFunction } from './bench.ts';

const open = useStuckBench();

/** Deploys `app(1)`, breaks it, and fails to deploy `app(2)` in both directions. */
async function wedge(lab, app, failing, breakIt) {
  const created = await lab.deploy(app(1));
  expect(created.failures).toEqual([]);
  await breakIt(created.physicalIds);
  lab.sandbox.world.clock.advance(180_000);
  const mend = lab.fail(failing, 'Resource handler returned message: "Not found" (HandlerErrorCode: NotFound)');
  expect((await lab.deploy(app(2))).status).toBe('UPDATE_ROLLBACK_FAILED');
  mend();
  return created.physicalIds;
}

/** The deletion is the cause for `detect` and `explain` alike, and one approval cures it. */
async function expectCured(lab, app, deleted) {
  expect(await openFindings(lab.driver)).toEqual(deleted.map((logicalId) => `${logicalId} confirmed`));
  const { firstFailure, cure } = await lab.explain();
  expect([firstFailure.cause, cure.at(-1)]).toEqual(['deleted', expect.stringContaining('unwedge repair')]);
  expect(await lab.approve()).toMatchObject({ failed: false, deferrals: [] });
  expect(await openFindings(lab.driver)).toEqual([]);
  expect((await lab.deploy(app(2))).status).toBe('UPDATE_COMPLETE');
}

it('brings back a resolver that vanished from a nested stack', async () => {
  const lab = await open();
  const app = (version) =>
    t.templateOf({
      Api: lab.nested({
        Resources: {
          Graph: of('AWS::AppSync::GraphQLApi', { Name: 'app', AuthenticationType: 'AWS_IAM' }),
          Resolver: of('AWS::AppSync::Resolver', {
            ApiId: { 'Fn::GetAtt': ['Graph', 'ApiId'] },
            TypeName: 'Query',
            FieldName: 'list',
            RequestMappingTemplate: `v${version}`,
          }),
        },
      }),
    });
  await wedge(lab, app, 'Resolver', ({ Api }) => deleteOutOfBand(lab.sandbox, Api, 'Resolver'));
  await expectCured(lab, app, ['Resolver']);
});

it('publishes a deleted layer version again, and repoints its function', async () => {
  const lab = await open();
  const Layer = of('AWS::Lambda::LayerVersion', { Content: { S3Bucket: 'code', S3Key: 'layer.zip' } });
  await deploy(lab.sandbox, 'Code', t.templateOf({ Bucket: t.bucket({ BucketName: 'code' }) }));
  liveResource(lab.sandbox, 'Code', 'Bucket').data.objects = new Map([['layer.zip', { body: Buffer.from('zip') }]]);
  const app = (Timeout) => withFunction({ Timeout, Layers: [t.ref('Layer')] }, { Layer });
  const before = await wedge(lab, app, 'Function', () => deleteOutOfBand(lab.sandbox, 'App', 'Layer'));
  await expectCured(lab, app, ['Layer']);
  expect(liveResource(lab.sandbox, 'App', 'Function').properties.Layers).not.toEqual([before.Layer]);
});

it('rebuilds a deleted REST API, and says that its URL changes', async () => {
  const lab = await open();
  const app = (version) =>
    t.templateOf({ Api: of('AWS::ApiGateway::RestApi', { Name: 'app', Description: `v${version}` }) });
  await wedge(lab, app, 'Api', () => deleteOutOfBand(lab.sandbox, 'App', 'Api'));
  expect(JSON.stringify((await lab.driver.scan('App')).tickets[0].items)).toContain('URL');
  await expectCured(lab, app, ['Api']);
});

it("blames another stack's listener for the rule that went with it", async () => {
  const lab = await open();
  const respond = [{ Type: 'fixed-response', FixedResponseConfig: { StatusCode: '200' } }];
  const { physicalIds } = await deploy(
    lab.sandbox,
    'Edge',
    t.templateOf({
      Balancer: of('AWS::ElasticLoadBalancingV2::LoadBalancer', { Subnets: ['subnet-1', 'subnet-2'] }),
      Listener: of('AWS::ElasticLoadBalancingV2::Listener', {
        LoadBalancerArn: t.ref('Balancer'),
        DefaultActions: respond,
      }),
    }),
  );
  const app = (Priority, ListenerArn = physicalIds.Listener) =>
    t.templateOf({
      Rule: of('AWS::ElasticLoadBalancingV2::ListenerRule', {
        ListenerArn,
        Priority,
        Actions: respond,
        Conditions: [],
      }),
    });
  await wedge(lab, app, 'Rule', () => deleteOutOfBand(lab.sandbox, 'Edge', 'Listener'));
  expect((await lab.explain()).cure[0]).toContain(
    `${physicalIds.Listener} (AWS::ElasticLoadBalancingV2::Listener) of the stack Edge`,
  );
  expect((await lab.approve('Edge')).failed).toBe(false);
  const [{ items }] = (await lab.driver.scan('App')).tickets;
  await lab.driver.repair('App', { remediate: [{ name: items[0].consentName, verb: 'forget' }], converge: 'now' });
  const { Listener } = (await stackState(lab.sandbox, 'Edge')).physicalIds;
  expect((await lab.deploy(app(2, Listener))).status).toBe('UPDATE_COMPLETE');
});

it('frees a stack that something else holds before it repairs a deletion', async () => {
  const lab = await open();
  await lab.deploy(withFunction({}, { Group: t.securityGroup() }));
  lab.fail('Function', RETIRED);
  await lab.deploy(withFunction({ Timeout: 9 }, { Group: t.securityGroup() }));
  await deleteOutOfBand(lab.sandbox, 'App', 'Group');
  lab.sandbox.world.clock.advance(180_000);
  expect(await openFindings(lab.driver)).toEqual(['Group confirmed', 'App stuck']);
  await lab.approve();
  await lab.approve();
  expect(await openFindings(lab.driver)).toEqual([]);
});

it('does not blame a deleted table for the name that another table cannot have', async () => {
  const lab = await open();
  await lab.deploy(t.templateOf({ Old: t.table() }));
  await deleteOutOfBand(lab.sandbox, 'App', 'Old');
  lab.sandbox.world.clock.advance(180_000);
  lab.fail('New', "Resource of type 'AWS::DynamoDB::Table' with identifier 'new' already exists.", ['create']);
  await lab.deploy(t.templateOf({ Old: t.table(), New: t.table() }));
  expect(await lab.explain()).toMatchObject({
    firstFailure: { cause: 'name-taken' },
    findings: [{ logicalId: 'Old' }],
  });
});
