import { expect, it } from 'vitest';
import { diff } from '../../core/preview/diff/diff.ts';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';

const aws = useAccount();

async function hazardsOf(Data, { sections, parameters } = {}) {
  const templateText = JSON.stringify({ ...sections, Resources: { Keep: r.topic(), Data } });
  const { rows } = await diff({ stack: 'App', templateText, parameters }, aws.ports);
  return rows.find(({ logicalId }) => logicalId === 'Data').hazards;
}

const renamed = r.table({ TableName: 'sales' });

it.each([
  ['a dropped table', r.table(), undefined, ['destroys-data']],
  ['a dropped table under Retain', { ...r.table(), DeletionPolicy: 'Retain' }, undefined, []],
  [
    'a dropped table, retained if replaced',
    { ...r.table(), UpdateReplacePolicy: 'Retain' },
    undefined,
    ['destroys-data'],
  ],
  ['a dropped topic', r.topic(), undefined, []],
  ['a dropped cluster', r.databaseCluster(), undefined, ['leaves-only-snapshot']],
  [
    'a dropped cluster under Delete',
    { ...r.databaseCluster(), DeletionPolicy: 'Delete' },
    undefined,
    ['destroys-data'],
  ],
  ['a dropped type that nobody described', r.workGroup(), undefined, ['may-destroy-data']],
  ['a renamed table', r.table(), { ...renamed, DeletionPolicy: 'Retain' }, ['destroys-data', 'replaces']],
  ['a renamed table that is kept', r.table(), { ...renamed, UpdateReplacePolicy: 'Retain' }, ['replaces']],
  [
    'a table with no snapshots',
    r.table(),
    { ...renamed, UpdateReplacePolicy: 'Snapshot' },
    ['destroys-data', 'replaces'],
  ],
  ['a table that becomes a topic', r.table(), r.topic(), ['destroys-data', 'replaces']],
])('%s', async (_, Data, next, expected) => {
  await aws.deploy('App', { Keep: r.topic(), Data });
  expect(await hazardsOf(next)).toEqual(expected);
});

it('follows a given parameter, a dropped nested stack, and a secret that can still be restored', async () => {
  const sections = { Parameters: { Name: { Type: 'String', Default: 'orders' } } };
  const Data = r.table({ TableName: { Ref: 'Name' } });
  await aws.deploy('App', { Keep: r.topic(), Data }, { sections });
  const parameters = [{ key: 'Name', value: 'sales' }];
  expect(await hazardsOf(Data, { sections, parameters })).toContain('destroys-data');

  await aws.deleteStack('App');
  await aws.deploy('App', { Keep: r.topic(), Data: aws.nested({ Orders: r.table() }) });
  expect(await hazardsOf(undefined)).toEqual(['destroys-data']);
  expect(await hazardsOf(aws.nested({ Keep: r.topic() }))).toEqual(['may-destroy-data']);
  await aws.deploy('App', { Keep: r.topic(), Data: aws.nested({ Keep: r.topic() }) });
  expect(await hazardsOf(undefined)).toEqual([]);

  await aws.deleteStack('App');
  await aws.deploy('App', { Keep: r.topic(), Data: r.secret() });
  await aws.remove('App', 'Data', { soft: true });
  expect(await hazardsOf(undefined)).toContain('destroys-data');
});
