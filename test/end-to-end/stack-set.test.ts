import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CompositeEngine, TemplateFile } from '@aws/cloudformation-validate';
import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { dynamoStore } from '../../adapters/store/dynamo-store.ts';
import { parseConfig } from '../../core/hub/config/parse.ts';
import { enrolmentOf } from '../../core/hub/enrolment/enrolments.ts';
import { UnwedgeHubStack, UnwedgeMember, UnwedgeStackSet } from '../../infra/index.ts';
import { addStacks } from '../../infra/stacks.ts';
import { deployStack } from '../../sandbox/deploy.ts';
import { isAllowed } from '../../sandbox/iam/authorize.ts';
import { findRole, sessionOf } from '../../sandbox/iam/roles.ts';
import { deployAssembly } from '../../sandbox/runtime/assembly.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { DEFAULT_ACCOUNT, DEFAULT_REGION, ORGANIZATION_ID } from '../../sandbox/world.ts';
import { builtFunctions } from '../support/bundles.ts';
import { scratchFolder } from '../support/product.ts';
import { OTHER_REGION, templateOf, USUAL_CONFIG } from '../support/service.ts';

const [STAGING, PRODUCTION] = ['ou-sand-staging1', 'ou-sand-production'];
const [NAMED, UNNAMED, IN_STAGING, EXCLUDED] = ['022222222222', '333333333333', '444444444444', '555555555555'];
// More than the ten terms that one Fn::Or takes.
const OTHERS = Array.from({ length: 10 }, (_, index) => `90000000000${index}`);
const KEY = `arn:aws:kms:${DEFAULT_REGION}:${DEFAULT_ACCOUNT}:key/1234abcd-12ab-34cd-56ef-1234567890ab`;
const CONFIG = {
  ...USUAL_CONFIG,
  hook: true,
  organization: {
    id: ORGANIZATION_ID,
    units: [STAGING, PRODUCTION],
    exclude: [EXCLUDED],
    stackSet: { callAs: 'DELEGATED_ADMIN', repairIn: [STAGING, ...OTHERS, NAMED] },
  },
};

const newApp = (outdir = scratchFolder()) => new App({ outdir, builtinCloudFormationValidation: false });
const valuesOf = (parameters) => Object.fromEntries(parameters.map((it) => [it.ParameterKey, it.ParameterValue]));
const boundaryPolicy = (Statement) => {
  const Properties = { ManagedPolicyName: 'Boundary', Path: '/security/', PolicyDocument: { Statement } };
  return JSON.stringify({ Resources: { Boundary: { Type: 'AWS::IAM::ManagedPolicy', Properties } } });
};

describe('an app with a StackSet, a boundary and a key', () => {
  let app;
  let sandbox;
  let hub;
  let stackSet;
  let memberTemplate;

  const inPlace = (type, account = DEFAULT_ACCOUNT) => sandbox.world.region(account).resources.list(type);
  const pathOf = (stack) => join(app.outdir, `${stack}.template.json`);
  const putBoundary = (account) =>
    deployStack(
      sandbox.connection(account),
      'Boundary',
      boundaryPolicy([{ Effect: 'Allow', Action: '*', Resource: '*' }]),
    );

  /** The sandbox stores the StackSet but makes no instances, so this makes one. A later account has no unit's overrides. */
  async function deployInstance(account, unit?) {
    const group = stackSet.StackInstancesGroup.find((it) => it.DeploymentTargets.OrganizationalUnitIds.includes(unit));
    const parameters = valuesOf([...stackSet.Parameters, ...(group?.ParameterOverrides ?? [])]);
    await putBoundary(account);
    sandbox.runtime.run('StackSet-UnwedgeMember');
    await deployStack(sandbox.connection(account), 'StackSet-UnwedgeMember', memberTemplate, parameters);
  }

  beforeAll(async () => {
    app = newApp(mkdtempSync(join(tmpdir(), 'unwedge-')));
    const bundles = await builtFunctions();
    addStacks(app, { config: CONFIG, bundles, permissionsBoundaryName: 'security/Boundary', forensicsKeyArn: KEY });
    app.synth();
    sandbox = await startSandbox();
    await putBoundary(DEFAULT_ACCOUNT);
    ({ Unwedge: hub } = await deployAssembly(sandbox, app.outdir, { stacks: ['UnwedgeStackSet'] }));
    stackSet = inPlace('AWS::CloudFormation::StackSet')[0].properties;
    const [, Bucket, Key] = new URL(stackSet.TemplateURL).pathname.split('/');
    const { Body } = await new S3Client(sandbox.connection()).send(new GetObjectCommand({ Bucket, Key }));
    memberTemplate = await Body.transformToString();
  }, 120_000);
  afterAll(async () => {
    await sandbox.close();
    rmSync(app.outdir, { recursive: true, force: true });
  });

  it('deploys the hub first, then a StackSet for each unit and region, less the excluded accounts', () => {
    expect(hub.status).toBe('CREATE_COMPLETE');
    expect(stackSet).toMatchObject({
      PermissionModel: 'SERVICE_MANAGED',
      CallAs: 'DELEGATED_ADMIN',
      AutoDeployment: { Enabled: true, RetainStacksOnAccountRemoval: false },
      Tags: [{ Key: 'unwedge:component', Value: 'member' }],
      StackInstancesGroup: [STAGING, PRODUCTION].map((unit) => ({
        DeploymentTargets: { OrganizationalUnitIds: [unit], AccountFilterType: 'DIFFERENCE', Accounts: [EXCLUDED] },
        Regions: [DEFAULT_REGION, OTHER_REGION],
      })),
    });
    expect(valuesOf(stackSet.Parameters)).toEqual({
      HubAccount: DEFAULT_ACCOUNT,
      HubRegion: DEFAULT_REGION,
      Repair: 'false',
      RecreateIam: 'false',
      Revert: 'false',
      Hook: 'false',
    });
  });

  it.each([
    ['a listed unit', IN_STAGING, STAGING, true],
    ['a listed account', NAMED, PRODUCTION, true],
    ['any other account', UNNAMED, PRODUCTION, false],
    ['an account that joins later', '666666666666', undefined, false],
  ])('enrols %s (%s in %s) with a repair role: %s', async (_, account, unit, repairs) => {
    await deployInstance(account, unit);
    expect(Boolean(findRole(sandbox.world, `arn:aws:iam::${account}:role/unwedge-repair-${DEFAULT_REGION}`))).toBe(
      repairs,
    );
    const store = dynamoStore(hub.outputs.TableName, sandbox.connection());
    expect(await enrolmentOf({ account, region: DEFAULT_REGION }, store)).toMatchObject({ repair: repairs });
    const scanRole = findRole(sandbox.world, `arn:aws:iam::${account}:role/unwedge-scan-${DEFAULT_REGION}`);
    expect(scanRole.properties.PermissionsBoundary).toBe(`arn:aws:iam::${account}:policy/security/Boundary`);
  });

  it('bounds every role of every template', () => {
    const texts = [
      readFileSync(pathOf('Unwedge'), 'utf8'),
      readFileSync(pathOf('UnwedgeMember'), 'utf8'),
      memberTemplate,
    ];
    for (const text of texts) {
      const roles = Object.entries(JSON.parse(text).Resources).filter(([, { Type }]) => Type === 'AWS::IAM::Role');
      expect(roles.length).toBeGreaterThan(6);
      const isBound = ([, role]) =>
        JSON.stringify(role.Properties.PermissionsBoundary ?? '').includes('/security/Boundary');
      expect(roles.filter((role) => !isBound(role)).map(([id]) => id)).toEqual([]);
    }
  });

  it('keeps the logical id of every resource that the plain app has', async () => {
    for (const stack of ['Unwedge', 'UnwedgeMember']) {
      const ids = Object.keys(JSON.parse(readFileSync(pathOf(stack), 'utf8')).Resources);
      expect(ids).toEqual(expect.arrayContaining(Object.keys((await templateOf(stack)).Resources)));
    }
  });

  it('encrypts forensics with the key, which the repair step alone may use, and only through that bucket', () => {
    const bucket = hub.outputs.ForensicsBucket;
    const { properties } = inPlace('AWS::S3::Bucket').find(({ stack }) => stack?.logicalId.includes('Forensics'));
    // With a bucket key, S3 would name the bucket and not the object, and the grant would not match.
    expect(properties.BucketEncryption.ServerSideEncryptionConfiguration).toEqual([
      { ServerSideEncryptionByDefault: { SSEAlgorithm: 'aws:kms', KMSMasterKeyID: KEY } },
    ]);
    const through = (service, name) => ({
      'kms:ViaService': `${service}.${DEFAULT_REGION}.amazonaws.com`,
      'kms:EncryptionContext:aws:s3:arn': `arn:aws:s3:::${name}/operation/template.json`,
    });
    const whoMay = (action, context) =>
      inPlace('AWS::Lambda::Function')
        .filter((it) =>
          isAllowed(sandbox.world, sessionOf(it.properties.Role, 'test'), { action, resource: KEY, context }),
        )
        .map(({ stack }) => stack.logicalId);
    for (const action of ['kms:GenerateDataKey', 'kms:Decrypt']) {
      expect(whoMay(action, through('s3', bucket))).toEqual([expect.stringContaining('RepairStep')]);
      expect([whoMay(action, through('s3', 'other')), whoMay(action, through('sqs', bucket))]).toEqual([[], []]);
    }
    expect(whoMay('kms:Encrypt', through('s3', bucket))).toEqual([]);
  });

  it("passes cdk-nag, and CloudFormation's schemas and rules", () => {
    expect(new AwsSolutionsChecks().validateScope(app).violations.map(({ ruleName }) => ruleName)).toEqual([]);
    const engine = new CompositeEngine();
    const asset = join(app.outdir, `asset.${stackSet.TemplateURL.split('/').at(-1)}`);
    const paths = [pathOf('Unwedge'), pathOf('UnwedgeStackSet'), asset];
    const diagnostics = paths.flatMap((path) => engine.validateTemplate(new TemplateFile(path)).diagnostics);
    engine.free();
    const grave = diagnostics.filter(({ severity }) => !/^(warn|info|debug)/i.test(severity));
    expect(grave.map(({ ruleId, message }) => `${ruleId} ${message}`)).toEqual([]);
  });
});

it.each([
  [[], 'false'],
  [['r-ab12'], 'true'],
])('with repairIn %j, gives an account that joins the only unit Repair=%s', (repairIn, Repair) => {
  const organization = { id: ORGANIZATION_ID, units: ['r-ab12'], stackSet: { callAs: 'SELF', repairIn } };
  const stack = new UnwedgeStackSet(newApp(), 'Members', { config: { organization, repair: { enabled: true } } });
  const { Parameters, StackInstancesGroup } = Template.fromStack(stack).toJSON().Resources.Members.Properties;
  expect(valuesOf(Parameters).Repair).toBe(Repair);
  expect(StackInstancesGroup).toEqual([
    {
      DeploymentTargets: { OrganizationalUnitIds: ['r-ab12'] },
      Regions: [{ Ref: 'AWS::Region' }],
      ParameterOverrides: [{ ParameterKey: 'Repair', ParameterValue: Repair }],
    },
  ]);
});

describe('wrong settings', () => {
  const file = (organization, enabled = true) =>
    `repair: {enabled: ${enabled}}\norganization: {id: ${ORGANIZATION_ID}, ${organization}}`;
  const repairIn = (id) => `units: [${STAGING}], stackSet: {callAs: SELF, repairIn: [${id}]}`;

  it('keeps the leading zero of an account', () => {
    expect(parseConfig(file(repairIn(NAMED)), 'unwedge.yaml').organization.stackSet.repairIn).toEqual([NAMED]);
  });

  it.each([
    [file('stackSet: {callAs: SELF}'), 'line 2: organization.stackSet needs organization.units'],
    [file(`units: [${STAGING}], stackSet: {}`), 'callAs must be DELEGATED_ADMIN, or SELF'],
    [file(repairIn(PRODUCTION)), 'repairIn[0] must be an account id of 12 digits, or one of organization.units'],
    [file(`exclude: [${NAMED}], ${repairIn(NAMED)}`), 'repairIn[0] is also in organization.exclude'],
    [file(`exclude: [${PRODUCTION}], ${repairIn(STAGING)}`), 'exclude[0] is a unit, which a StackSet cannot leave out'],
    [file(repairIn(STAGING), false), 'repairIn needs repair.enabled'],
  ])('refuses %j', (text, message) => {
    expect(() => parseConfig(text, 'unwedge.yaml')).toThrow(message);
  });

  it.each(['', 'arn:aws:iam::111111111111:policy/Boundary'])('refuses the boundary %j', (permissionsBoundaryName) => {
    const props = { hub: { account: DEFAULT_ACCOUNT, region: DEFAULT_REGION }, permissionsBoundaryName };
    expect(() => new UnwedgeMember(new Stack(newApp()), 'Member', props)).toThrow("must be a policy's name");
  });

  it.each(['', 'alias/forensics', KEY.replace(/key\/.*/, 'alias/forensics')])(
    'refuses the key %j',
    async (forensicsKeyArn) => {
      const props = { bundles: await builtFunctions(), forensicsKeyArn };
      expect(() => new UnwedgeHubStack(newApp(), 'Unwedge', props)).toThrow("must be a KMS key's ARN");
    },
  );
});
