import { IAM } from '@aws-sdk/client-iam';
import { describe, expect, it } from 'vitest';
import { gapsOf, useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';
import { sequelIn } from './sequel.ts';

const aws = useAccount();
const then = sequelIn(aws);

describe('a resource that the stack owns is gone', () => {
  it('confirms functions deleted in the console, and offers to recreate them', async () => {
    await aws.deploy('Api', { Role: r.role(), List: r.lambda(), Save: r.lambda() });
    await aws.remove('Api', 'List');
    await aws.remove('Api', 'Save');
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['confirmed Api/List', 'confirmed Api/Save']);
    expect(report.tickets[0].items.map(({ verbs }) => verbs.includes('recreate'))).toEqual([true, true]);
    await then.recreateAndDeploy('Api');
  });

  it('confirms the function that made a rollback fail', async () => {
    await aws.deploy('App', { Role: r.role(), Handler: r.lambda() });
    await aws.remove('App', 'Handler');
    expect((await aws.change('App', 'Handler', { Timeout: 9 })).status).toBe('UPDATE_ROLLBACK_FAILED');
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['confirmed App/Handler']);
    expect(report.tickets).toMatchObject([{ stackStatus: 'UPDATE_ROLLBACK_FAILED' }]);
    await then.recreateAndDeploy('App');
  });

  it('finds deletions in a healthy stack, where no deploy has failed', async () => {
    await aws.deploy('App', { Role: r.role(), Handler: r.lambda(), Jobs: r.queue() });
    await aws.remove('App', 'Handler');
    await aws.remove('App', 'Jobs');
    const report = await aws.scan();
    expect(report).toMatchObject({ result: 'drift-findings', stacks: [{ status: 'CREATE_COMPLETE', checked: 3 }] });
    expect(verdictsOf(report)).toEqual(['confirmed App/Handler', 'confirmed App/Jobs']);
    await then.recreateAndDeploy('App');
  });

  it("explains a handler's not-found by probing the resource it landed on", async () => {
    aws.sandbox.world.switches.set('rollbackRetriesFunction', false);
    await aws.deploy('Site', { Role: r.role(), Server: r.lambda() });
    await aws.remove('Site', 'Server');
    expect((await aws.change('Site', 'Server', { Timeout: 9 })).status).toBe('UPDATE_ROLLBACK_COMPLETE');
    const report = await aws.scan({ stacks: ['Site'] });
    expect(verdictsOf(report)).toEqual(['confirmed Site/Server']);
    expect(report.failures).toEqual([]);
    await then.recreateAndDeploy('Site');
  });

  it('says that a lost bootstrap bucket stops every CDK deploy, whatever the stack is called', async () => {
    const sections = {
      Parameters: { Qualifier: { Type: 'String', Default: 'q' } },
      Outputs: { BootstrapVersion: { Value: '28' } },
    };
    const { ids } = await aws.deploy('Toolkit', { StagingBucket: r.bucket() }, { sections });
    await aws.remove('Toolkit', 'StagingBucket');
    expect((await aws.scan()).findings).toMatchObject([
      { verdict: 'confirmed', toolStack: 'cdk-bootstrap', cure: expect.stringContaining('every CDK deploy') },
    ]);
    expect((await then.recreateAndDeploy('Toolkit')).ids.StagingBucket).toBe(ids.StagingBucket);
  });

  it("gives SAM's own cure for its lost artifact bucket", async () => {
    await aws.deploy('aws-sam-cli-managed-default', { SamCliSourceBucket: r.bucket() });
    await aws.remove('aws-sam-cli-managed-default', 'SamCliSourceBucket');
    expect((await aws.scan()).findings).toMatchObject([
      { verdict: 'confirmed', toolStack: 'sam-managed', cure: expect.stringContaining('SAM makes a new one') },
    ]);
    await then.recreateAndDeploy('aws-sam-cli-managed-default');
  });

  it('offers to recreate the repository that a bootstrap upgrade failed on', async () => {
    await aws.deploy('CDKToolkit', { Images: r.repository() });
    await aws.remove('CDKToolkit', 'Images');
    await aws.change('CDKToolkit', 'Images', { ImageTagMutability: 'IMMUTABLE' });
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['confirmed CDKToolkit/Images']);
    expect(report.tickets[0].items[0].verbs).toContain('recreate');
    await then.recreateAndDeploy('CDKToolkit');
  });

  it('blames the repository when the event lands on a policy that reads its ARN', async () => {
    const PolicyDocument = r.allowing('ecr:*', r.arnOf('Images'));
    await aws.deploy('Build', { Images: r.repository(), Role: r.role(), Policy: r.policy({ PolicyDocument }) });
    await aws.remove('Build', 'Images');
    const { failures } = await aws.change('Build', 'Policy', {
      PolicyDocument: r.allowing('ecr:Get*', r.arnOf('Images')),
    });
    expect(failures[0]).toContain('Policy: Unable to retrieve Arn attribute');
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['confirmed Build/Images']);
    expect(report.failures).toEqual([]);
    await then.recreateAndDeploy('Build');
  });

  it('lists what uses a deleted table, with its construct path', async () => {
    await aws.deploy('Data', {
      Orders: { ...r.table(), Metadata: { 'aws:cdk:path': 'Data/Orders/Resource' } },
      Role: r.role(),
      Reader: r.lambda({ Environment: { Variables: { TABLE: { Ref: 'Orders' } } } }),
      Policy: r.policy({ PolicyDocument: r.allowing('dynamodb:*', r.arnOf('Orders')) }),
    });
    await aws.remove('Data', 'Orders');
    const [finding] = (await aws.scan()).findings;
    expect(finding).toMatchObject({ verdict: 'confirmed', constructPath: 'Data/Orders/Resource' });
    expect(finding.dependants.map(({ name }) => name).sort()).toEqual(['Policy', 'Reader']);
    await then.recreateAndDeploy('Data');
  });

  it("names the export that a deleted table's name still occupies", async () => {
    const sections = { Outputs: { Name: { Value: { Ref: 'Orders' }, Export: { Name: 'orders-name' } } } };
    await aws.deploy('Data', { Orders: r.table() }, { sections });
    await aws.remove('Data', 'Orders');
    await aws.deploy('Again', { Orders: r.table() }, { sections });
    const report = await aws.scan();
    expect(report.findings).toMatchObject([
      { verdict: 'stuck', stackName: 'Again', causes: ['name-taken'] },
      { verdict: 'confirmed', stackName: 'Data', dependants: [{ kind: 'output', exportName: 'orders-name' }] },
    ]);
    expect(report.failures).toMatchObject([{ stackName: 'Again', event: { codes: ['NameTaken'] } }]);
    await then.recreateAndDeploy('Data');
    const { Exports } = await then.run(report.failures[0].cure, 'list-exports');
    expect(Exports).toMatchObject([{ Name: 'orders-name', ExportingStackId: report.findings[1].stackId }]);
    await then.run(await then.deferred(), 'delete-stack');
    await aws.deploy('Data', { Orders: r.table() });
    await then.expectDeploy('Again');
  });

  it('reports a rollback that has stalled by its failure in the nested stack, and stores only that it is stuck', async () => {
    aws.pass(-2 * 3600);
    const { ids } = await aws.deploy('Root', { Data: aws.nested({ Orders: r.table() }) });
    await aws.remove(ids.Data, 'Orders');
    aws.controls.fail({ logicalId: 'Added', action: 'create', reason: 'The table is missing', times: 1 });
    const stuck = aws.controls.hold({ stack: 'Root', status: 'UPDATE_ROLLBACK_IN_PROGRESS' });
    const deploying = aws.deploy('Root', { Data: aws.nested({ Orders: r.table(), Added: r.queue() }) });
    await stuck.reached;
    const report = await aws.scan();
    stuck.release();
    await deploying;
    expect(report.failures).toMatchObject([
      { kind: 'stalled', event: { logicalId: 'Added', status: 'CREATE_FAILED' } },
    ]);
    expect(gapsOf(report)).toContain('stack-in-progress Root/Root');
    expect([verdictsOf(report), aws.writes.length]).toEqual([['stuck Root/Root'], 1]);
    expect(report.failures[0].cure).toContain('AWS Support');
    await then.recreateAndDeploy('Root');
  });

  it('confirms roles deleted for looking unused, and offers to recreate them', async () => {
    const { ids } = await aws.deploy('Auth', { SignedIn: r.role(), Guest: r.role() });
    await aws.remove('Auth', 'SignedIn');
    await aws.remove('Auth', 'Guest');
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['confirmed Auth/Guest', 'confirmed Auth/SignedIn']);
    expect(report.tickets[0].items[0].verbs).toContain('recreate');
    await then.recreateAndDeploy('Auth');
    const { Role } = await aws.client(IAM).getRole({ RoleName: ids.Guest });
    expect(JSON.parse(decodeURIComponent(Role.AssumeRolePolicyDocument))).toEqual(r.trusting('lambda.amazonaws.com'));
  });

  it('confirms a security group, and shows what a new one would knock on to', async () => {
    await aws.deploy('Net', {
      Vpc: r.vpc(),
      Group: { Type: 'AWS::EC2::SecurityGroup', Properties: { GroupDescription: 'web', VpcId: { Ref: 'Vpc' } } },
      Host: {
        Type: 'AWS::EC2::Instance',
        Properties: { ImageId: 'ami-12345678', SecurityGroupIds: [{ Ref: 'Group' }] },
      },
    });
    await aws.remove('Net', 'Group');
    const report = await aws.scan();
    expect(report.findings).toMatchObject([
      { verdict: 'confirmed', logicalId: 'Group', dependants: [{ name: 'Host' }] },
    ]);
    expect(report.tickets).toEqual([]);
    expect(report.deferrals).toContainEqual(
      expect.objectContaining({
        verb: 'recreate',
        reason: 'would-replace-data',
        explanation: expect.stringContaining('Host'),
      }),
    );
    await then.renameAndDeploy('Net', 'Group');
  });

  it('tells how to finish deleting a stack whose database went first', async () => {
    aws.sandbox.world.switches.set('deletingWhatIsGoneSucceeds', false);
    const Properties = { Engine: 'postgres', DBInstanceClass: 'db.t3.micro' };
    await aws.deploy('Db', { Database: { Type: 'AWS::RDS::DBInstance', DeletionPolicy: 'Delete', Properties } });
    await aws.remove('Db', 'Database');
    await aws.deleteStack('Db');
    const report = await aws.scan();
    expect(report.stacks).toMatchObject([{ status: 'DELETE_FAILED' }]);
    expect(report.findings).toMatchObject([
      { verdict: 'confirmed', cure: expect.stringContaining('--retain-resources Database') },
    ]);
    await then.run(report.findings[0].cure, 'delete-stack');
    await then.expectDeleted('Db');
  });

  it('finds every loss in the stack, not only the one that the error names', async () => {
    await aws.deploy('Svc', {
      Cluster: { Type: 'AWS::ECS::Cluster' },
      Service: { Type: 'AWS::ECS::Service', Properties: { Cluster: { Ref: 'Cluster' } } },
      Discovery: { Type: 'AWS::ServiceDiscovery::Service', Properties: { Name: 'svc' } },
    });
    await aws.scan();
    await aws.remove('Svc', 'Service');
    await aws.remove('Svc', 'Discovery');
    await aws.change('Svc', 'Discovery', { Description: 'changed' });
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['confirmed Svc/Discovery', 'confirmed Svc/Service']);
    expect(report.tickets.map(({ items }) => items.length)).toEqual([2]);
    await then.recreateAndDeploy('Svc');
  });

  it('confirms a user pool, and leaves the rest of its stack alone', async () => {
    const { ids } = await aws.deploy('Auth', { Users: r.userPool(), Profiles: r.table(), Uploads: r.bucket() });
    await aws.remove('Auth', 'Users');
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['confirmed Auth/Users']);
    expect(report.tickets[0].items).toMatchObject([{ logicalId: 'Users' }]);
    const after = await then.recreateAndDeploy('Auth');
    expect(after.ids).toMatchObject({ Profiles: ids.Profiles, Uploads: ids.Uploads });
    expect(after.ids.Users).not.toBe(ids.Users);
  });

  it('offers to forget a helper instance that was terminated on purpose', async () => {
    await aws.deploy('Setup', {
      Helper: { Type: 'AWS::EC2::Instance', Properties: { ImageId: 'ami-12345678' } },
      Jobs: r.queue(),
    });
    await aws.remove('Setup', 'Helper', { soft: true });
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['confirmed Setup/Helper']);
    expect(report.tickets[0].items[0].verbs).toContain('forget');
    await then.consent('forget');
    await then.expectDeploy('Setup', ({ Jobs }) => ({ Jobs }));
  });

  it('leads with what can still be restored, and gives its deadline', async () => {
    await aws.deploy('A', { Jobs: r.queue() });
    await aws.deploy('B', { Key: r.key() });
    await aws.remove('A', 'Jobs');
    await aws.remove('B', 'Key', { soft: true });
    expect((await aws.scan()).findings).toMatchObject([
      {
        logicalId: 'Key',
        verdict: 'confirmed',
        recoverableUntil: expect.any(String),
        reversal: expect.stringContaining('CancelKeyDeletion'),
      },
      { logicalId: 'Jobs' },
    ]);
  });
});
