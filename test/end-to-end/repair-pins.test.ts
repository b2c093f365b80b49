import { describe, expect, it } from 'vitest';
import { useRepairBench } from '../support/repair/bench.ts';
import { deployedText, itemsOf, openFindings, STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy, liveResource, stackOf, stackState, uploadTemplate } from '../support/stacks.ts';

const bench = useRepairBench();
const forgetTable = (template, more = {}) => ({ template, deleted: ['Table'], verbs: { Table: 'forget' }, ...more });
const readBy = (Reader, rest?) => t.templateOf({ Table: t.streamingTable(), Reader }, rest);
const sub = (argument) => ({ 'Fn::Sub': argument });
const variable = (name) => `$\{${name}}`;
const STREAM = { 'Fn::GetAtt': ['Table', 'StreamArn'] };

const SHORT_FORMS = `Resources:
  Table: ${JSON.stringify(t.streamingTable())}
  Reader:
    Type: AWS::SSM::Parameter # stays
    Properties:
      Type: String
      Description: !Ref Table
      Value: !Join [",", [!GetAtt Table.Arn, !Sub "${variable('Table')}"]]
Outputs:
  Arn:
    Value: !GetAtt Table.Arn
  Stream:
    Value: !Sub |
      ${variable('Table.StreamArn')}
`;

const READERS = {
  'an Output': readBy(t.topic(), { Outputs: { Arn: { Value: t.arnOf('Table') }, Stream: { Value: STREAM } } }),
  'Fn::Sub': readBy(t.parameter({ Value: sub(`${variable('Table.Arn')}/${variable('AWS::Region')}`) })),
  "Fn::Sub's own variables": readBy(t.parameter({ Value: sub([variable('Name'), { Name: t.arnOf('Table') }]) })),
  'an attribute that only its events record': readBy(t.parameter({ Value: STREAM })),
  'a list that drops an entry before it': readBy(
    t.topic({
      Tags: [t.ref('AWS::NoValue'), { Key: 'stream', Value: STREAM }, { Key: 'arn', Value: t.arnOf('Table') }],
    }),
  ),
  "YAML's short forms": SHORT_FORMS,
};

describe.each([
  ['pinShowsRow', true],
  ['pinShowsRow', false],
  ['pinCallsHandler', true],
])('with %s %s', (name, value) => {
  it.each(Object.entries(READERS))(
    'a forget retains a table read through %s, and no reader changes',
    async (_, text) => {
      const { sandbox, repair } = await bench.wedge(forgetTable(text));
      sandbox.world.switches.set(name, value);
      const seen = async () =>
        structuredClone([
          liveResource(sandbox, STACK, 'Reader').properties,
          (await stackState(sandbox, STACK)).outputs,
        ]);
      const before = await seen();
      expect(await repair()).toMatchObject({
        deferrals: [],
        operations: [{ phase: 'flip-applied', items: [{ protection: 'flipped' }] }],
      });
      expect([stackOf(sandbox, STACK).status, await seen()]).toEqual(['UPDATE_COMPLETE', before]);
      expect(await deployedText(sandbox)).toContain('Retain');
    },
  );
});

it('sets the policy alone on the resource, and the marker in the Metadata of the template', async () => {
  const { sandbox, repair } = await bench.wedge(forgetTable(READERS['an Output']));
  const [{ id }] = (await repair()).operations;
  const { Resources, Metadata } = JSON.parse(await deployedText(sandbox));
  expect(Resources.Table).toEqual({ ...t.streamingTable(), ...t.RETAIN });
  expect(Metadata).toEqual({ UnwedgeOperation: { Id: id, Retained: ['Table'] } });
});

it('withholds a forget that would write a secret into the template', async () => {
  const Parameters = { Password: { Type: 'String', NoEcho: true } };
  const template = readBy(t.parameter({ Value: { 'Fn::Join': [':', [STREAM, t.ref('Password')]] } }), { Parameters });
  const options = { parameters: { Password: 'CANARY' } };
  const { sandbox, driver, repair } = await bench.wedge(forgetTable(template, { options }));
  const report = await repair();
  expect(report.deferrals).toContainEqual(expect.objectContaining({ verb: 'forget', reason: 'unprotected-removal' }));
  expect([writesOf(sandbox), await driver.operations()]).toEqual([{}, []]);
  expect(JSON.stringify(report)).not.toContain('CANARY');
});

it('pins the reference beside a secret, and leaves the secret a parameter', async () => {
  const Parameters = { Password: { Type: 'String', NoEcho: true } };
  const Value = { 'Fn::Join': [':', [t.ref('Table'), t.ref('Password')]] };
  const options = { parameters: { Password: 'CANARY' } };
  const { sandbox, repair, ids } = await bench.wedge(
    forgetTable(readBy(t.parameter({ Value }), { Parameters }), { options }),
  );
  expect((await repair()).result).toBe('drift-repair-applied');
  expect(await deployedText(sandbox)).not.toContain('CANARY');
  expect(liveResource(sandbox, STACK, 'Reader').properties.Value).toBe(`${ids.Table}:CANARY`);
});

it('pins nothing at a property that is fixed at the creation of what holds data', async () => {
  const template = readBy(t.table({ TableName: sub(`${variable('Table')}-archive`) }));
  const { sandbox, driver, repair } = await bench.wedge(forgetTable(template));
  const { Table } = await itemsOf(driver);
  expect(Table.verbs).not.toContain('forget');
  expect(Table.withheld).toContainEqual(
    expect.objectContaining({ verb: 'forget', explanation: expect.stringContaining('Reader') }),
  );
  expect((await repair()).result).toBe('destruction-consent-required');
  expect(writesOf(sandbox)).toEqual({});
});

describe('a rebuild under a live reader', () => {
  const keyed = { Key: t.key(), Reader: t.parameter({ Value: t.arnOf('Key') }) };
  const arnOfKey = (stack) => liveResource(bench.sandbox, stack, 'Key').attributes.Arn;

  it.each([
    ['a plain stack', {}, false],
    ['a stack whose pins call the handler', {}, true],
    ['a SAM stack', { Transform: 'AWS::Serverless-2016-10-31' }, false],
  ])('ends on the original text of %s, with the reader pointed at the new key', async (_, rest, callsHandler) => {
    const { sandbox, driver, repair } = await bench.wedge({ template: t.templateOf(keyed, rest), deleted: ['Key'] });
    sandbox.world.switches.set('pinCallsHandler', callsHandler);
    const original = await deployedText(sandbox);
    expect(await repair({ Key: 'recreate' })).toMatchObject({ deferrals: [], operations: [{ phase: 'completed' }] });
    expect(liveResource(sandbox, STACK, 'Reader').properties.Value).toBe(arnOfKey(STACK));
    expect([await deployedText(sandbox), await openFindings(driver)]).toEqual([original, []]);
  });

  it("in a nested stack reaches the parent's readers", async () => {
    const child = { Resources: keyed, Outputs: { Arn: { Value: t.arnOf('Key') } } };
    const template = t.templateOf({
      Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: uploadTemplate(bench.sandbox, child) } },
      Above: t.parameter({ Value: { 'Fn::GetAtt': ['Child', 'Outputs.Arn'] } }),
    });
    const { sandbox, driver, ids } = await bench.wedge({ template });
    const name = await deleteOutOfBand(sandbox, ids.Child, 'Key');
    expect(await driver.repair(STACK, { remediate: [{ name, verb: 'recreate' }] })).toMatchObject({
      deferrals: [],
      operations: [{ phase: 'completed' }],
    });
    expect(liveResource(sandbox, STACK, 'Above').properties.Value).toBe(arnOfKey(ids.Child));
    expect(liveResource(sandbox, ids.Child, 'Reader').properties.Value).toBe(arnOfKey(ids.Child));
    expect((await deploy(sandbox, STACK, t.released(template))).status).toBe('UPDATE_COMPLETE');
  });
});
