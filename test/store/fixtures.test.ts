import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { dynamoStore } from '../../adapters/store/dynamo-store.ts';
import { fileStore } from '../../adapters/store/file-store.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { ROOT } from '../../scripts/bundle.ts';
import { createStoreTable, scratchFolder } from '../support/product.ts';
import { collectionOf, fixturesOf } from './fixtures.ts';
import { READERS } from './readers.ts';

const versions = fixturesOf('records');

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
  await createStoreTable(sandbox, 'Records');
});
afterAll(() => sandbox.close());

const STORES_HOLDING = {
  files({ file }) {
    const home = scratchFolder();
    mkdirSync(dirname(join(home, file.path)), { recursive: true });
    writeFileSync(join(home, file.path), file.text);
    return fileStore(home);
  },
  async DynamoDB({ item }) {
    const Item = item.body.B ? { ...item, body: { B: Buffer.from(item.body.B, 'base64') } } : item;
    await new DynamoDB(sandbox.connection()).putItem({ TableName: 'Records', Item });
    return dynamoStore('Records', sandbox.connection());
  },
};

function collectionsInSource() {
  const sources = readdirSync(join(ROOT, 'core'), { recursive: true }).filter((path) => path.endsWith('.ts'));
  const calls = sources.flatMap((path) => [
    ...readFileSync(join(ROOT, 'core', path), 'utf8').matchAll(
      /(?<!function )\bcollection(?:<.*>)?\(\s*[\w.]+,\s*['`]?([\w-]+)/g,
    ),
  ]);
  return [...new Set(calls.map(([, name]) => name))].sort();
}

describe.each(versions)('the records in %s', (_, fixtures) => {
  it.each(Object.entries(STORES_HOLDING))('open from %s with nothing lost', async (_, storeHolding) => {
    for (const fixture of fixtures) {
      const [partition, id] = [fixture.item.partition.S, fixture.item.id.S];
      const { value } = JSON.parse(fixture.file.text);
      const read = await READERS[collectionOf(partition)](await storeHolding(fixture), { partition, id, value });
      // A later version may add a field with a default.
      expect({ read }, `${partition}/${id}`).toMatchObject({ read: value });
    }
  });
});

describe('the fixtures', () => {
  const items = versions.flatMap(([, fixtures]) => fixtures.map(({ item }) => item));

  it('cover every collection; if not, add a story and a reader, then `npm run fixtures`', () => {
    expect([...new Set(items.map(({ partition }) => collectionOf(partition.S)))].sort()).toEqual(collectionsInSource());
  });

  it("cover both of DynamoDB's encodings", () => {
    expect(new Set(items.flatMap(({ body }) => Object.keys(body)))).toEqual(new Set(['S', 'B']));
  });
});
