import { afterAll, beforeAll, expect, it } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { deleteOutOfBand, deploy, stackState } from '../support/stacks.ts';

const inApi = (type, properties, more = {}) => ({
  Type: `AWS::ApiGateway::${type}`,
  Properties: { RestApiId: { Ref: 'Api' }, ...properties },
  ...more,
});
const method = (HttpMethod) =>
  inApi('Method', { ResourceId: { Ref: 'Orders' }, HttpMethod, AuthorizationType: 'NONE' });

const Resources = {
  Api: {
    Type: 'AWS::ApiGateway::RestApi',
    Properties: { Name: 'shop' },
    Metadata: { 'aws:cdk:path': 'Shop/Api/Resource' },
  },
  Orders: inApi('Resource', { ParentId: { 'Fn::GetAtt': ['Api', 'RootResourceId'] }, PathPart: 'orders' }),
  Get: method('GET'),
  Post: method('POST'),
  Put: method('PUT'),
  Deployment: inApi('Deployment', {}, { DependsOn: ['Get', 'Post', 'Put'] }),
  Stage: inApi('Stage', { DeploymentId: { Ref: 'Deployment' }, StageName: 'prod' }),
  Address: { Type: 'AWS::SSM::Parameter', Properties: { Type: 'String', Value: { Ref: 'Api' } } },
};

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
afterAll(() => sandbox.close());

it('tells a deleted API on one screen, with one short command that brings it back', async () => {
  await deploy(sandbox, 'Shop', { Resources });
  const oldId = await deleteOutOfBand(sandbox, 'Shop', 'Api');
  sandbox.world.clock.advance(61_000);
  const home = scratchFolder();
  const unwedge = (...words) => runCli(sandbox, words, { home });

  const { stdout: ticket } = await unwedge('repair', 'Shop');
  const lines = ticket.trimEnd().split('\n');
  const command = lines.at(-1).trim();
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(command.length).toBeLessThanOrEqual(120);
  expect(command).toMatch(/--region us-east-1 --account 111111111111 --approve \w{12}$/);
  expect(ticket).toContain('Shop/Api/Resource (AWS::ApiGateway::RestApi) was deleted.');
  expect(ticket).toMatch(/Also gone: .*Stage/);
  expect(ticket).toMatch(/no service role, so you need at least apigateway:GET, .*apigateway:POST/);
  expect(ticket).toContain('Lost: Its URL changes');
  expect(ticket).toContain('Remove it from the stack for now.\n');
  expect(ticket).toContain('That updates Address.');
  expect(ticket).not.toContain('forget');
  expect((await unwedge('repair', 'Shop', '-v')).stdout).toContain(`--remediate ${oldId}=forget`);
  expect((await unwedge('detect', 'Shop')).stdout.split('AWS::ApiGateway::RestApi')).toHaveLength(2);

  const result = await unwedge(...command.split(' ').slice(1));
  const { physicalIds } = await stackState(sandbox, 'Shop');
  expect(result.code).toBe(0);
  expect(result.stdout).toContain(`recreate Api [now ${physicalIds.Api}]\n    Lost: Its URL changes`);
});
