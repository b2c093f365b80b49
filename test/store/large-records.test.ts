import { createHash } from 'node:crypto';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { dynamoStore } from '../../adapters/store/dynamo-store.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { createStoreTable } from '../support/product.ts';

let sandbox;
let store;
beforeAll(async () => {
  sandbox = await startSandbox();
  await createStoreTable(sandbox, 'Records');
  store = dynamoStore('Records', sandbox.connection());
});
afterAll(() => sandbox.close());

/** Three items' worth that does not compress. */
const noise = (seed) => createHash('shake256', { outputLength: 900_000 }).update(seed).digest('base64');
const partsOf = async (partition) => (await store.list(`overflow/${partition}`)).items;
const nameOf = (body) => ['a', 'b', 'c'].find((seed) => noise(seed) === body);

it('reads, lists, replaces and deletes a record of several items, and leaves no part behind', async () => {
  const first = await store.put('whole', 'x', noise('a'), { expect: null });
  expect(nameOf((await store.get('whole', 'x')).body)).toBe('a');
  const second = await store.put('whole', 'x', noise('b'), { expect: first });
  expect((await store.list('whole')).items.map(({ body }) => nameOf(body))).toEqual(['b']);
  expect(await store.delete('whole', 'x', first)).toBe(false);
  expect(await partsOf('whole')).toHaveLength(2);
  expect(await store.delete('whole', 'x', second)).toBe(true);
  expect(await partsOf('whole')).toEqual([]);
});

it('lets one of several racing writers win whole', async () => {
  const seeds = ['a', 'b', 'c'];
  const revisions = await Promise.all(seeds.map((seed) => store.put('race', 'x', noise(seed), { expect: null })));
  expect(seeds.filter((_, index) => revisions[index])).toEqual([nameOf((await store.get('race', 'x')).body)]);
  expect(await partsOf('race')).toHaveLength(2);
});

it('gives the newer record to a reader whose parts a writer took away', async () => {
  await store.put('overtaken', 'x', noise('a'));
  const { credentials } = sandbox.connection();
  let calls = 0;
  let writing;
  // Credentials that have expired are asked for anew before each request, so the write lands after the first.
  async function writeAfterFirstRequest() {
    if (sandbox.calls.length > calls) writing ??= store.put('overtaken', 'x', noise('b'));
    await writing;
    return { ...credentials, expiration: new Date(0) };
  }
  calls = sandbox.calls.length;
  const reader = dynamoStore('Records', { ...sandbox.connection(), credentials: writeAfterFirstRequest });
  expect(nameOf((await reader.get('overtaken', 'x')).body)).toBe('b');
});

it('reads a record that has lost a part as damaged', async () => {
  const revision = await store.put('torn', 'x', noise('a'));
  const Key = { partition: { S: 'overflow/torn' }, id: { S: `${revision}/1` } };
  await new DynamoDB(sandbox.connection()).deleteItem({ TableName: 'Records', Key });
  expect(await store.get('torn', 'x')).toEqual({ id: 'x', revision, body: '' });
});
