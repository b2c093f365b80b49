import { S3 } from '@aws-sdk/client-s3';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { zipInline } from '../../adapters/remedies/inline-code.ts';
import { HandlerError } from '../../sandbox/cloudformation/provider.ts';
import { providers } from '../../sandbox/services/registry.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { openFindings, STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deploy, liveResource } from '../support/stacks.ts';

const bench = useRepairBench();
const provider = { Role: t.role(), Function: t.lambdaFunction() };
const custom = (Type, Properties) => ({ Type, Properties: { ServiceToken: t.arnOf('Function'), ...Properties } });
const wedge = (resources, product?, options?) =>
  bench.wedge({ template: t.templateOf(resources), deleted: ['Gone'], verbs: { Gone: 'recreate' }, options }, product);
const itemOf = async (driver) =>
  (await driver.scan(STACK)).tickets[0].items.find(({ logicalId }) => logicalId === 'Gone');

/** Repairs `Gone`, and gives its live properties once it is known to be back with no update of the stack. */
async function comesBackByName({ sandbox, driver, repair }) {
  const report = await repair();
  expect([report.result, report.deferrals]).toEqual(['drift-repair-applied', []]);
  expect(writesOf(sandbox).ExecuteChangeSet).toBeUndefined();
  expect(await openFindings(driver)).toEqual([]);
  return liveResource(sandbox, STACK, 'Gone').properties;
}

describe('a bucket', () => {
  const TagFilters = [{ Key: 'kind', Value: 'log' }];

  it('comes back by name with all that it declares', async () => {
    const declared = {
      AccessControl: 'LogDeliveryWrite',
      OwnershipControls: { Rules: [{ ObjectOwnership: 'ObjectWriter' }] },
      AccelerateConfiguration: { AccelerationStatus: 'Enabled' },
      ObjectLockEnabled: true,
      ObjectLockConfiguration: {
        ObjectLockEnabled: 'Enabled',
        Rule: { DefaultRetention: { Mode: 'GOVERNANCE', Days: 3 } },
      },
      LifecycleConfiguration: {
        Rules: [
          { Status: 'Enabled', NoncurrentVersionTransitions: [{ StorageClass: 'GLACIER', TransitionInDays: 90 }] },
          { Status: 'Enabled', Prefix: 'tmp/', TagFilters, ObjectSizeLessThan: '9', ExpirationInDays: 1 },
          { Status: 'Enabled', TagFilters, ExpirationDate: '2040-01-01T00:00:00.000Z' },
        ],
      },
      MetricsConfigurations: [{ Id: 'all' }, { Id: 'logs', TagFilters }],
      IntelligentTieringConfigurations: [
        { Id: 'cold', Prefix: 'old/', Status: 'Enabled', Tierings: [{ AccessTier: 'ARCHIVE_ACCESS', Days: 90 }] },
      ],
      NotificationConfiguration: {
        TopicConfigurations: [{ Event: 's3:ObjectCreated:*', Topic: 'arn:aws:sns:us-east-1:222222222222:t' }],
      },
      WebsiteConfiguration: {
        IndexDocument: 'index.html',
        RoutingRules: [{ RedirectRule: { HostName: 'example.com' } }],
      },
    };
    expect(await comesBackByName(await wedge({ Gone: t.bucket(declared) }))).toMatchObject(declared);
  });

  it("gets back what the CDK's custom resources had set, from its own stack and another", async () => {
    const notifications = (BucketName, Managed, NotificationConfiguration) =>
      custom('Custom::S3BucketNotifications', { BucketName, Managed, NotificationConfiguration });
    const Filter = { Key: { FilterRules: [{ Name: 'suffix', Value: '.png' }] } };
    const wedged = await wedge({
      ...provider,
      Gone: t.bucket({ Tags: [{ Key: 'aws-cdk:auto-delete-objects', Value: 'true' }] }),
      Empty: custom('Custom::S3AutoDeleteObjects', { BucketName: t.ref('Gone') }),
      Notify: notifications(t.ref('Gone'), true, {
        LambdaFunctionConfigurations: [
          { Events: ['s3:ObjectCreated:*'], Filter, LambdaFunctionArn: t.arnOf('Function') },
        ],
      }),
    });
    const { sandbox, ids, driver } = wedged;
    const Notify = notifications(ids.Gone, false, { EventBridgeConfiguration: {} });
    await deploy(sandbox, 'Other', { Resources: { ...provider, Notify } });
    expect((await itemOf(driver)).whatIsLost).not.toContain('Not put back');
    expect((await comesBackByName(wedged)).Tags).toContainEqual({ Key: 'aws-cdk:auto-delete-objects', Value: 'true' });
    const s3 = new S3({ ...sandbox.connection(), forcePathStyle: true });
    expect(await s3.getBucketNotificationConfiguration({ Bucket: ids.Gone })).toMatchObject({
      EventBridgeConfiguration: {},
      LambdaFunctionConfigurations: [
        { Filter, LambdaFunctionArn: liveResource(sandbox, STACK, 'Function').attributes.Arn },
      ],
    });
  });

  it('names any other custom resource, and the code that it held, before and after', async () => {
    const { driver, repair } = await wedge({
      ...provider,
      Gone: t.bucket(),
      Seed: custom('Custom::Seed', { Into: t.ref('Gone') }),
      Layer: {
        Type: 'AWS::Lambda::LayerVersion',
        Properties: { Content: { S3Bucket: t.ref('Gone'), S3Key: 'a.zip' } },
      },
    });
    const named = /the code archive of Layer.*Seed \(Custom::Seed\)/;
    expect((await itemOf(driver)).whatIsLost).toMatch(named);
    expect((await repair()).operations[0].items[0].facts.notPutBack.join()).toMatch(named);
  });
});

it("gives a log group the retention that the CDK's custom resource had set", async () => {
  const Keep = custom('Custom::LogRetention', { LogGroupName: t.ref('Gone'), RetentionInDays: 14 });
  const wedged = await wedge({ ...provider, Gone: { Type: 'AWS::Logs::LogGroup' }, Keep });
  expect((await comesBackByName(wedged)).RetentionInDays).toBe(14);
});

describe("a custom resource's provider", () => {
  const around = (properties) => ({
    Role: t.role(),
    Table: t.streamingTable(),
    Gone: t.lambdaFunction(properties),
    User: custom('Custom::Thing', { ServiceToken: t.arnOf('Gone') }),
  });

  it('comes back by name with an attribute that only AWS knows', async () => {
    const Variables = { STREAM: { 'Fn::Join': ['', ['at ', { 'Fn::GetAtt': ['Table', 'StreamArn'] }]] } };
    const wedged = await wedge(around({ Environment: { Variables }, Code: { ZipFile: "require('cfn-response')" } }));
    const { StreamArn } = liveResource(wedged.sandbox, STACK, 'Table').attributes;
    expect((await comesBackByName(wedged)).Environment.Variables).toEqual({ STREAM: `at ${StreamArn}` });
  });

  it('is withheld for the property that Unwedge cannot set, and not for its reader', async () => {
    const { repair } = await wedge(around({ TenancyConfig: { TenantIsolationMode: 'PER_TENANT' } }));
    const { reason, explanation } = (await repair()).deferrals.find(({ verb }) => verb === 'recreate');
    expect([reason, explanation]).toEqual(['unsupported-property', expect.stringContaining('Gone.TenancyConfig')]);
  });

  it('is packed with a module that answers CloudFormation', async () => {
    const files = unzipSync(zipInline("require('cfn-response')", 'nodejs22.x'));
    const sent = [];
    const request = (url, _options, onReply) => ({
      on: () => ({
        end(body) {
          sent.push(url, JSON.parse(body));
          onReply({ resume: () => ({ statusCode: 200 }) });
        },
      }),
    });
    const module = {};
    const run = new Function('exports', 'require', 'console', strFromU8(files['node_modules/cfn-response.js']));
    run(module, () => ({ request }), { log() {} });
    await module.send({ ResponseURL: 'url', RequestId: 'r' }, { logStreamName: 'log' }, module.SUCCESS, { a: 1 });
    expect(sent).toMatchObject([
      'url',
      { Status: 'SUCCESS', RequestId: 'r', PhysicalResourceId: 'log', Data: { a: 1 } },
    ]);
    expect(Object.keys(unzipSync(zipInline('import cfnresponse', 'python3.13')))).toEqual([
      'index.py',
      'cfnresponse.py',
    ]);
  });
});

describe('a type that Cloud Control makes', () => {
  const RoleArn = t.arnOf('Role');
  const rule = { ScheduleExpression: 'rate(1 day)', Targets: [{ Id: 'a', Arn: t.ref('Bystander') }] };
  const machine = { RoleArn, DefinitionString: '{}' };
  const gone = (Type, Properties = {}) => ({ Role: t.role(), Gone: { Type, Properties } });

  it.each([
    [
      'AWS::CloudWatch::Alarm',
      { EvaluationPeriods: '2', ActionsEnabled: 'true', ComparisonOperator: 'LessThanThreshold' },
    ],
    ['AWS::CloudWatch::CompositeAlarm', { AlarmRule: 'TRUE' }],
    ['AWS::ECS::Cluster', {}],
    ['AWS::Events::EventBus', { Name: 'orders' }],
    ['AWS::Events::Rule', rule],
    ['AWS::Kinesis::Stream', { RetentionPeriodHours: 48 }],
    ['AWS::StepFunctions::StateMachine', machine],
  ])('keeps its name: %s', async (type, properties) => {
    await comesBackByName(await wedge(gone(type, properties)));
    expect(writesOf(bench.sandbox)).toEqual({ CreateResource: 1 });
  });

  const encrypted = { StreamEncryption: { EncryptionType: 'KMS', KeyId: 'alias/aws/kinesis' } };
  const Policy = { Type: 'AWS::Events::EventBusPolicy', Properties: { EventBusName: t.ref('Gone'), StatementId: 'a' } };
  it.each([
    ['it would take records before it encrypts them', gone('AWS::Kinesis::Stream', encrypted), {}],
    ['it would be without its policy', { ...gone('AWS::Events::EventBus', { Name: 'orders' }), Policy }, {}],
    ["the service's role may not make it", gone('AWS::StepFunctions::StateMachine', machine), { scopedRole: true }],
  ])('is rebuilt where %s', async (_, resources, repair) => {
    const { driver } = await wedge(resources, { repair });
    expect((await itemOf(driver)).facts.recreation).toBe('redeploy');
  });

  /** Repairs a rule whose create handler, the first time, does this and then fails. */
  async function failingOnce(before) {
    const wedged = await wedge(gone('AWS::Events::Rule', rule));
    const handlers = providers['AWS::Events::Rule'];
    const { create } = handlers;
    handlers.create = (resource, region) => {
      handlers.create = create;
      before(resource, (made) => region.resources.put(made));
      throw new HandlerError('GeneralServiceException', 'Planted');
    };
    const report = await wedged.repair();
    handlers.create = create;
    return { report, writes: writesOf(wedged.sandbox).CreateResource };
  }

  it('is tried again under a new token after a failure', async () => {
    expect(await failingOnce(() => {})).toMatchObject({ report: { result: 'drift-repair-applied' }, writes: 2 });
  });

  it('is done if a failed request made all of it', async () => {
    const outcome = await failingOnce((resource, put) => put(resource));
    expect(outcome).toMatchObject({ report: { result: 'drift-repair-applied' }, writes: 1 });
  });

  it.each([
    ['is half made', 'Targets', 'aws-error'],
    ["is someone else's", 'Tags', 'name-taken'],
  ])('is not done if what holds the name %s', async (_, lacking, reason) => {
    const { report, writes } = await failingOnce((resource, put) => {
      delete resource.properties[lacking];
      put(resource);
    });
    expect([reasonsOf(report), report.failed, writes]).toEqual([[reason], true, 1]);
  });
});
