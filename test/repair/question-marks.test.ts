import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { hasDoubtfulText, questionMarksIn } from '../../core/template/lost-text.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { liveResource, putParameter } from '../support/stacks.ts';

const bench = useRepairBench();
const APPLIED = { result: 'drift-repair-applied', deferrals: [] };

async function rebuildBeside(resources, rest?, productOptions?) {
  const template = t.templateOf({ Gone: t.securityGroup(), ...resources }, rest);
  const wedged = await bench.wedge({ template, deleted: ['Gone'], verbs: { Gone: 'recreate' } }, productOptions);
  wedged.sandbox.world.switches.set('changeSetHidesLostCharacters', true);
  const live = (logicalId) => liveResource(wedged.sandbox, STACK, logicalId).properties;
  return { ...wedged, text: JSON.stringify(template), live };
}

/** Gives the bucket's name, and the section by which a template names its bootstrap stack. */
function bootstrap() {
  const { resources, account, name } = bench.sandbox.world.region();
  const BucketName = `cdk-hnb659fds-assets-${account}-${name}`;
  const { data } = resources.add({ type: 'AWS::S3::Bucket', physicalId: BucketName, properties: { BucketName } });
  data.objects ??= new Map();
  const Default = '/cdk-bootstrap/hnb659fds/version';
  putParameter(bench.sandbox, Default, '30');
  const upload = (text) =>
    data.objects.set(`${createHash('sha256').update(text).digest('hex')}.json`, { body: Buffer.from(text) });
  const Parameters = { BootstrapVersion: { Type: 'AWS::SSM::Parameter::Value<String>', Default } };
  return { BucketName, upload, Parameters };
}

describe('the live value', () => {
  it.each(['Is it down?', 'Café — is it down?'])('settles %s', async (DisplayName) => {
    const { repair, live } = await rebuildBeside({ News: t.topic({ DisplayName }) });
    expect(await repair()).toMatchObject(APPLIED);
    expect(live('News').DisplayName).toBe(DisplayName);
  });

  it.each([
    ['settles the text around a reference', 'Is it down?', []],
    ['outranks what looks like syntax', 'https://example.com/année=1', ['non-ascii-template']],
  ])('%s', async (_, text, reasons) => {
    const DisplayName = { 'Fn::Join': [' ', [t.ref('AWS::Region'), text]] };
    const { repair, live } = await rebuildBeside({ News: t.topic({ DisplayName }) });
    expect([...new Set(reasonsOf(await repair()))]).toEqual(reasons);
    expect(live('News').DisplayName).toContain(text);
  });

  it('settles the source of what a transform generated', async () => {
    const Properties = { Runtime: 'nodejs22.x', Handler: 'index.handler', InlineCode: 'x', Description: 'Is it down?' };
    const Check = { Type: 'AWS::Serverless::Function', Properties };
    const { repair, live } = await rebuildBeside({ Check }, { Transform: 'AWS::Serverless-2016-10-31' });
    expect(await repair()).toMatchObject(APPLIED);
    expect(live('Check').Description).toBe('Is it down?');
  });

  it('is never read where it may be a secret', async () => {
    const { repair, sandbox } = await rebuildBeside({ Note: t.parameter({ Value: 'Is it down?' }) });
    expect(reasonsOf(await repair())).toContain('non-ascii-template');
    expect(sandbox.calls.filter(({ operation }) => /^Get(Resource|Parameters?)$/.test(operation))).toEqual([]);
    expect(writesOf(sandbox)).toEqual({});
  });
});

describe("the CDK's bucket", () => {
  it.each([
    ['Is it down?', []],
    ['Café', ['non-ascii-template']],
  ])('vouches only for the very text that was uploaded: %s', async (Value, reasons) => {
    const { upload, Parameters } = bootstrap();
    const { repair, text, live } = await rebuildBeside({ Note: t.parameter({ Value }) }, { Parameters });
    upload(text);
    expect([...new Set(reasonsOf(await repair()))]).toEqual(reasons);
    expect(live('Note').Value).toBe(Value);
  });

  it('takes a large template, as the ticket says', async () => {
    const { BucketName, Parameters } = bootstrap();
    const { repair } = await rebuildBeside({}, { Parameters, Metadata: { Padding: 'x'.repeat(52_000) } });
    expect((await repair({})).tickets).toMatchObject([{ facts: { templateBucket: BucketName } }]);
    expect(await repair()).toMatchObject(APPLIED);
  });
});

it("pins a reader with a cloud assembly's text, not with what CloudFormation gave back", async () => {
  const Note = t.parameter({ Value: { 'Fn::Join': [' ', ['Café', t.ref('Gone')]] } });
  const { repair, text, ports, live } = await rebuildBeside({ Note });
  const report = await repair(undefined, { deployedTemplates: new Map([[STACK, text]]) });
  expect(report).toMatchObject(APPLIED);
  expect(await ports.forensics.load(report.operations[0].id, 'pins.json')).toContain('Café');
  expect(live('Note').Value).toMatch(/^Café App-Gone-/);
});

describe('with no evidence, a question mark', () => {
  it.each([
    'cron(0 12 * * ? *)',
    'cron(0 8 ? * MON-FRI *)',
    'https://example.com/hook?token=1',
    { 'Fn::Join': ['', ['https://', t.ref('Host'), '/hook?token=1']] },
    'arn:aws:apigateway:eu-west-1:s3:path/{bucket}?prefix={prefix}',
    'cfn-signal -e $? --stack a; if [ $? -ne 0 ]; then exit $?; fi',
    '^(?:a|b)(?!c)$',
    { FilterPattern: '?ERROR ?WARN' },
  ])('is syntax in %j', (value) => expect(hasDoubtfulText(value)).toBe(false));

  it.each([
    'Caf?',
    'Are you ready?',
    'https://example.com/caf?',
    's3://data/ann?e=2020',
    { 'cl?': 1 },
    'Prices in $?',
    { Name: '?tat ?lan' },
  ])('may be a lost character in %j', (value) => expect(hasDoubtfulText(value)).toBe(true));

  it('counts wherever it can reach a resource', () => {
    const marks = questionMarksIn({
      Description: 'Orders ? production',
      Parameters: { A: { Description: 'Public?', AllowedPattern: '^a?$', Default: 'Z?rich' } },
      Mappings: { City: { 'Z?rich': {} } },
      Outputs: { A: { Description: 'Where?', Value: 'caf?' } },
    });
    const places = ['Parameters.A.Default', 'Mappings.City.Z?rich', 'Outputs.A.Value'];
    expect(marks.map(({ path }) => path.join('.'))).toEqual(places);
  });
});
