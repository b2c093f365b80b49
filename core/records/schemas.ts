import * as z from 'zod';
import { summariseSchema, type TypeSchema, typeSchemaSchema } from '../catalog/schema.ts';
import { DAY_MS } from '../model/durations.ts';
import { memoized } from '../model/once.ts';
import { isoNow } from '../model/ports/clock.ts';
import { collection } from '../records/collection.ts';
import type { ScanPorts } from '../stacks/scan-request.ts';

// AWS adds properties to a type often, and marks them write-only in the same release.
const LIFETIME_MS = DAY_MS;

const cachedSchema = z.object({ schema: typeSchemaSchema, expiresAt: z.iso.datetime() });

/** Each type's schema, fetched once a day for a region. The cache is a convenience, so its faults fail nothing. */
export function schemaCache({ cloud, store, clock }: ScanPorts): (type: string) => Promise<TypeSchema | undefined> {
  const records = collection(store, 'type-schemas', cachedSchema, ({ expiresAt }) => expiresAt);

  return memoized(async (type: string) => {
    const { account, region } = cloud.place;
    const id = `${region} ${type.startsWith('AWS::') ? 'public' : account} ${type}`;
    const cached = await records.get(id).catch(() => undefined);
    if (cached && cached.value.expiresAt > isoNow(clock)) return cached.value.schema;
    const registry = await cloud.properties.schemaOf(type);
    if (registry === undefined) return undefined;
    const schema = summariseSchema(registry);
    await records
      .put(id, { schema, expiresAt: new Date(clock.now() + LIFETIME_MS).toISOString() })
      .catch(() => undefined);
    return schema;
  });
}
