import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { it } from 'vitest';
import { dynamoStore } from '../../../adapters/store/dynamo-store.ts';
import { fileStore } from '../../../adapters/store/file-store.ts';
import { useChat } from '../../slack/in-process.ts';
import { createStoreTable, scratchFolder } from '../../support/product.ts';
import { collectionOf, writeFixture } from '../fixtures.ts';
import { inProcessStories, serviceStory } from './stories.ts';

const chat = useChat();
const { aws } = chat;

/** What the service's functions have put in their table. */
const writtenByService = () =>
  aws.sandbox.calls
    .filter(({ operation, outcome }) => operation === 'PutItem' && outcome === 'ok')
    .map(({ input: { Item } }) => ({
      partition: Item.partition.S,
      id: Item.id.S,
      body: Item.body.S ?? gunzipSync(Item.body.B).toString(),
    }));

/** The fullest record of each collection, and of the journal one for each phase. */
function samplesOf(writes) {
  const samples = new Map();
  for (const write of writes.toSorted((a, b) => a.body.length - b.body.length)) {
    const phase = write.partition === 'operations' ? JSON.parse(write.body).value.phase : '';
    samples.set(`${collectionOf(write.partition)} ${phase}`, write);
  }
  return [...samples].sort().map(([, write]) => write);
}

/** The journal's samples share ids, so each sample is encoded and read back by itself. */
async function encoded({ partition, id, body }) {
  const home = scratchFolder();
  const connection = aws.sandbox.connection();
  for (const store of [fileStore(home), dynamoStore('Fixtures', connection)]) await store.put(partition, id, body);
  const entry = readdirSync(home, { recursive: true, withFileTypes: true }).find((one) => one.isFile());
  const path = join(entry.parentPath, entry.name);
  const Key = { partition: { S: partition }, id: { S: id } };
  const { Item } = await new DynamoDB(connection).getItem({ TableName: 'Fixtures', Key });
  const item = Item.body.B ? { ...Item, body: { B: Buffer.from(Item.body.B).toString('base64') } } : Item;
  return { file: { path: relative(home, path), text: readFileSync(path, 'utf8') }, item };
}

it('records a sample of each collection', async () => {
  await inProcessStories(chat);
  await serviceStory(aws.sandbox);
  const samples = samplesOf([...aws.writes.filter(({ method }) => method === 'put'), ...writtenByService()]);
  await createStoreTable(aws.sandbox, 'Fixtures');
  const fixtures = [];
  for (const sample of samples) fixtures.push(await encoded(sample));
  writeFixture('records', fixtures);
});
