import { randomUUID } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import {
  type AttributeValue,
  DeleteItemCommand,
  DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
} from '@aws-sdk/client-dynamodb';
import pMap from 'p-map';
import { overflowOf } from '../../core/hub/names.ts';
import { DAY_MS } from '../../core/model/durations.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { Store, StoredItem } from '../../core/model/ports/store.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import { type Connection, clientConfig } from '../aws/session.ts';

// Smaller records stay readable in the console. Larger ones are packed, since an item holds 400 KB and is billed by size.
const PACK_ABOVE_CHARACTERS = 16_000;
const PART_BYTES = 380_000;
const MAX_PACKED_MB = 64;
const PARTS_AT_ONCE = { concurrency: 8 };
// DynamoDB drops expired items within days and in any order, and a record must not outlive its parts.
const PARTS_OUTLIVE_MS = 30 * DAY_MS;
const CONDITION_FAILED = ['ConditionalCheckFailedException'];

type Item = Record<string, AttributeValue>;

const keyOf = (partition: string, id: string) => ({ partition: { S: partition }, id: { S: id } });
const partKey = (partition: string, revision: string | undefined, index: number) =>
  keyOf(overflowOf(partition), `${revision}/${index}`);
const partKeysOf = (partition: string, { revision, moreParts }: Item = {}) =>
  Array.from({ length: Number(moreParts?.N ?? 0) }, (_, index) => partKey(partition, revision?.S, index));
const expiry = (expiresAt: string | undefined, laterMs = 0) =>
  expiresAt && { expires: { N: String(Math.ceil((Date.parse(expiresAt) + laterMs) / 1000)) } };

/**
 * The table has the string keys `partition` and `id`, and `expires` as its TTL attribute.
 *
 * What does not fit a record's own item goes first into parts that are named after the new revision. Nothing leads to
 * them until the item is written, so that one conditional write still decides.
 */
export function dynamoStore(TableName: string, connection?: Connection): Store {
  const dynamo = new DynamoDBClient(clientConfig(connection));

  async function getItem(Key: Item): Promise<Item | undefined> {
    const command = new GetItemCommand({ TableName, Key, ConsistentRead: true });
    return (await callAws('dynamodb:GetItem', () => dynamo.send(command))).Item;
  }

  async function open(partition: string, item: Item | undefined): Promise<StoredItem | undefined> {
    if (!item) return undefined;
    const stored = { id: item.id?.S ?? '', revision: item.revision?.S ?? '' };
    if (!item.body?.B) return { ...stored, body: item.body?.S ?? '' };
    const parts = await pMap(partKeysOf(partition, item), getItem, PARTS_AT_ONCE);
    if (parts.includes(undefined)) {
      // A write that came in between has taken the parts away. If there was none, the record is damaged.
      const latest = await getItem(keyOf(partition, stored.id));
      if (latest?.revision?.S !== item.revision?.S) return open(partition, latest);
    }
    return { ...stored, body: unpack([item, ...parts].flatMap((part) => part?.body?.B ?? [])) };
  }

  /** The write has been decided by now, so parts that will not go are only left behind. */
  async function dropParts(partition: string, item: Item | undefined): Promise<void> {
    const drop = (Key: Item) => dynamo.send(new DeleteItemCommand({ TableName, Key })).catch(() => {});
    await pMap(partKeysOf(partition, item), drop, PARTS_AT_ONCE);
  }

  return {
    get: async (partition, id) => open(partition, await getItem(keyOf(partition, id))),

    async put(partition, id, body, { expect, expiresAt } = {}) {
      const revision = randomUUID();
      const [first, ...rest] = body.length > PACK_ABOVE_CHARACTERS ? pack(body, `${partition}/${id}`) : [];
      const Item = {
        ...keyOf(partition, id),
        revision: { S: revision },
        body: first ? { B: first } : { S: body },
        ...(rest.length > 0 && { moreParts: { N: String(rest.length) } }),
        ...expiry(expiresAt),
      };
      function putPart(B: Buffer, index: number) {
        const part = { ...partKey(partition, revision, index), body: { B }, ...expiry(expiresAt, PARTS_OUTLIVE_MS) };
        return callAws('dynamodb:PutItem', () => dynamo.send(new PutItemCommand({ TableName, Item: part })));
      }
      await pMap(rest, putPart, PARTS_AT_ONCE);
      const command = new PutItemCommand({
        TableName,
        Item,
        ReturnValues: 'ALL_OLD',
        ...(expect !== undefined && {
          // When a reply is lost the SDK sends the write again, and then meets the revision that it wrote itself.
          ConditionExpression: `revision = :own OR ${expect ? 'revision = :expected' : 'attribute_not_exists(revision)'}`,
          ExpressionAttributeValues: { ':own': { S: revision }, ...(expect && { ':expected': { S: expect } }) },
        }),
      });
      const reply = await unlessError('dynamodb:PutItem', CONDITION_FAILED, () => dynamo.send(command));
      if (reply?.Attributes?.revision?.S === revision) return revision;
      // Between two tries, another writer may have replaced the first and dropped its parts.
      if (reply && reply.$metadata.attempts !== 1) await pMap(rest, putPart, PARTS_AT_ONCE);
      await dropParts(partition, reply ? reply.Attributes : Item);
      return reply && revision;
    },

    async delete(partition, id, expect) {
      const command = new DeleteItemCommand({
        TableName,
        Key: keyOf(partition, id),
        ReturnValues: 'ALL_OLD',
        ...(expect && {
          ConditionExpression: 'attribute_not_exists(revision) OR revision = :expected',
          ExpressionAttributeValues: { ':expected': { S: expect } },
        }),
      });
      const reply = await unlessError('dynamodb:DeleteItem', CONDITION_FAILED, () => dynamo.send(command));
      await dropParts(partition, reply?.Attributes);
      return reply !== undefined;
    },

    async list(partition, { prefix = '', after, limit } = {}) {
      // DynamoDB refuses a start key outside the range that the query names.
      const isInRange = after?.startsWith(prefix);
      if (after && !isInRange && after > prefix) return { items: [] };
      const command = new QueryCommand({
        TableName,
        ConsistentRead: true,
        KeyConditionExpression: `#partition = :partition${prefix && ' AND begins_with(id, :prefix)'}`,
        ExpressionAttributeNames: { '#partition': 'partition' },
        ExpressionAttributeValues: { ':partition': { S: partition }, ...(prefix && { ':prefix': { S: prefix } }) },
        ExclusiveStartKey: after && isInRange ? keyOf(partition, after) : undefined,
        Limit: limit,
      });
      const { Items = [], LastEvaluatedKey } = await callAws('dynamodb:Query', () => dynamo.send(command));
      const items = await Promise.all(Items.map((item) => open(partition, item)));
      return { items: items.filter((item) => item !== undefined), next: LastEvaluatedKey?.id?.S };
    },
  };
}

function pack(body: string, name: string): Buffer[] {
  const packed = gzipSync(body);
  if (packed.length > MAX_PACKED_MB * 1e6) {
    throw new UnwedgeError('LimitExceeded', `The record ${name} is over ${MAX_PACKED_MB} MB, even when compressed.`);
  }
  return Array.from({ length: Math.ceil(packed.length / PART_BYTES) }, (_, index) =>
    packed.subarray(index * PART_BYTES, (index + 1) * PART_BYTES),
  );
}

/** What does not unpack reads as empty, which is reported as a damaged record and fails no other. */
function unpack(parts: Uint8Array[]): string {
  try {
    return gunzipSync(Buffer.concat(parts)).toString();
  } catch {
    return '';
  }
}
