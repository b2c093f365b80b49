import { expect, it } from 'vitest';
import { operationLines } from '../../cli/render/repair.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deploy, putParameter } from '../support/stacks.ts';

const bench = useRepairBench();
const Link = t.parameter({ Name: '/app/key', Value: t.ref('Key') });
const files = (KmsKeyId, more = {}) => ({
  Type: 'AWS::EFS::FileSystem',
  Properties: { Encrypted: true, KmsKeyId, ...more },
});
const Parameters = { Stored: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/app/key' } };
const withheld = (reader) =>
  expect.objectContaining({ reason: 'would-replace-data', explanation: expect.stringContaining(reader) });

it('follows a new id through an attribute that gives a property back', async () => {
  const template = t.templateOf({ Key: t.key(), Link, Files: files({ 'Fn::GetAtt': ['Link', 'Value'] }) });
  const { sandbox, repair } = await bench.wedge({ template, deleted: ['Key'] });
  expect((await repair({ Key: 'recreate' })).deferrals).toContainEqual(withheld('Files'));
  expect(writesOf(sandbox)).toEqual({});
});

async function recreateKeyBeside(other) {
  const { sandbox, repair } = await bench.wedge({ template: t.templateOf({ Key: t.key(), Link }), deleted: ['Key'] });
  putParameter(sandbox, '/other/key', 'alias/other');
  expect((await deploy(sandbox, 'Storage', other)).status).toBe('CREATE_COMPLETE');
  return repair({ Key: 'recreate' });
}

it.each([
  ['a template parameter', { Parameters, Resources: { Files: files(t.ref('Stored')) } }],
  ['a dynamic reference', { Resources: { Files: files('{{resolve:ssm:/app/key}}') } }],
  ['a joined reference', { Resources: { Files: files({ 'Fn::Join': ['', ['{{resolve:ssm:/app', '/key}}']] }) } }],
])("does not arm another stack's next deploy through %s", async (_, other) => {
  const { deferrals, operations } = await recreateKeyBeside(other);
  expect(deferrals).toContainEqual(withheld('Storage/Files'));
  expect(operations).toEqual([]);
});

it("rebuilds where another stack's data is only updated by the stored value", async () => {
  const FileSystemTags = [{ Key: 'key', Value: '{{resolve:ssm:/app/key}}' }];
  const other = { Resources: { Files: files('{{resolve:ssm:/other/key}}', { FileSystemTags }) } };
  expect((await recreateKeyBeside(other)).result).toBe('drift-repair-applied');
});

it.each([
  ['a template parameter', { Parameters, Resources: { Copy: t.parameter({ Value: t.ref('Stored') }) } }, true],
  ['a dynamic reference', { Resources: { Copy: t.parameter({ Value: '{{resolve:ssm:/app/key}}' }) } }, true],
  ['nothing', { Parameters, Resources: { Copy: t.parameter({ Value: '{{resolve:ssm:/other/key}}' }) } }, false],
])(
  'says on the ticket and in the result whether a stack keeps the old id, if it reads %s',
  async (_, other, isStale) => {
    const { tickets, operations } = await recreateKeyBeside(other);
    expect(operations).toMatchObject([{ phase: 'completed' }]);
    for (const lines of [tickets[0].items[0].steps.recreate, operationLines(operations[0], { sameSetup: [] })])
      expect(/Deploy Storage afterwards.*keeps the old one/.test(JSON.stringify(lines))).toBe(isStale);
  },
);
