import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { code, table, text } from '../../cli/render/markdown.ts';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';
import { runCli } from '../support/product.ts';
import { uploadTemplate } from '../support/stacks.ts';
import { assemblyOf, exporting } from './bench.ts';

const aws = useAccount();
const cli = (...args) => runCli(aws.sandbox, args);

it.each([
  ['<img src=x> **b** [a](b)', '\\<img src=x\\> \\*\\*b\\*\\* \\[a\\](b)'],
  ['a|b\nc', 'a&#124;b\\\\u000ac'],
  ['ask @team about #12 at https://example.com', 'ask `@team` about `#12` at `https://example.com`'],
  ['1. first', '1\\. first'],
  ['- item', '\\- item'],
])('keeps %j as text in Markdown', (value, expected) => expect(text(value)).toBe(expected));

it('keeps a code span and a cell whole', () => {
  expect(table(['A'], [[code('`a|b')]])).toEqual(['| A |', '| --- |', '| `` `a ``&#124;`b` |']);
});

it('previews an assembly through its nested stacks, with the values that their parents pass', async () => {
  const child = (more) => ({
    Parameters: { Delay: { Type: 'Number' } },
    Resources: { Jobs: r.queue({ DelaySeconds: { Ref: 'Delay' } }), ...more },
  });
  const app = (TemplateURL, Delay) => {
    const Metadata = { 'aws:asset:path': 'data.json' };
    return {
      Resources: {
        Data: { Type: 'AWS::CloudFormation::Stack', Metadata, Properties: { TemplateURL, Parameters: { Delay } } },
      },
    };
  };
  const data = child({ Orders: r.table() });
  const url = uploadTemplate(aws.sandbox, data);
  await aws.deploy('App', app(url, '1').Resources);
  expect((await cli('diff', assemblyOf({ App: app(url, '1') }, { data }), '--fail')).code).toBe(0);

  const folder = assemblyOf({ App: app(`${url}2`, '2'), Fresh: { Resources: { Keep: r.topic() } } }, { data: child() });
  const failed = await cli('diff', folder, '--fail', '--json');
  expect([failed.code, failed.json()]).toMatchObject([3, { result: 'hazards-found', newStacks: ['Fresh'] }]);
  expect(failed.json().stacks[0].nested).toMatchObject([
    {
      stackPath: 'App~Data',
      rows: [
        { logicalId: 'Jobs', changes: [{ path: 'DelaySeconds', isCertain: true }] },
        { logicalId: 'Orders', action: 'remove', hazards: ['destroys-data'] },
      ],
    },
  ]);
  const shown = await cli('diff', folder, '--markdown');
  expect(shown.code).toBe(0);
  expect(shown.stdout).toContain('| remove | `Orders`<br>`AWS::DynamoDB::Table` | **destroys-data** |');
}, 60_000);

it('takes the import flag and the snoozes, and prints Markdown', async () => {
  const Orders = { ...r.table({ TableName: 'orders' }), DeletionPolicy: 'Retain' };
  await aws.deploy('App', { Orders, Jobs: r.queue() });
  await aws.deploy('App', { Jobs: r.queue() });
  await aws.remove('App', 'Jobs');
  const folder = assemblyOf({ App: { Resources: { Orders, Jobs: r.queue() } } });
  const blocked = await cli('preflight', folder, '--markdown');
  expect(blocked.code).toBe(3);
  expect(blocked.stdout).toMatch(
    /^## Deploy blocked[\s\S]*```sh\nunwedge repair [\s\S]*#### `App > Orders` \(name-taken\)/,
  );
  const config = join(folder, 'unwedge.yaml');
  writeFileSync(config, 'ignore: [{ snoozeDeletions: true, reason: Retired, expires: 2999-01-01 }]');
  expect((await cli('preflight', folder, '--import-existing-resources', '--config', config)).code).toBe(0);
  expect((await cli('preflight', folder, '--markdown', '--json')).code).toBe(1);
}, 60_000);

it('does not block on a missing export where --stack leaves part of the assembly out', async () => {
  const Reader = { Resources: { Note: r.parameter({ Value: { 'Fn::ImportValue': 'jobs' } }) } };
  const folder = assemblyOf({ Reader, Source: { Resources: { Keep: r.topic() }, ...exporting('x') } });
  expect((await cli('preflight', folder, '--stack', 'Reader')).code).toBe(0);
  expect((await cli('preflight', assemblyOf({ Reader }), '--stack', 'Reader')).code).toBe(3);
});
