import { memoized } from '../../../core/model/once.ts';
import { quotaOf } from '../../../core/model/quotas.ts';
import type { Batch, List } from './bulk.ts';
import type { Probe } from './declaration.ts';
import type { Demand } from './demand.ts';
import { addProofs, type Proofs } from './proofs.ts';
import { shareList } from './shared-list.ts';

/** Targets of one check that the same bulk reads can show. */
export interface Group<Client> extends Pick<Probe<Client>, 'call' | 'list' | 'batch'> {
  parent: string;
  keys: string[];
}

/** Gives what the cheapest bulk reads show of a group. Never rejects, and reads nothing where single reads are cheaper. */
export type BulkReader<Client> = (group: Group<Client>) => Promise<Proofs>;

export function createBulkReader<Client>(aws: Client, serviceId: string, demand: Demand): BulkReader<Client> {
  const costOf = (call: string) => 1 / quotaOf(serviceId, call).perSecond;
  const sharedList = memoized((list: List<Client>) => memoized((id: string) => shareList(list.pages(aws, id), demand)));

  async function readBatches(batch: Batch<Client>, { call, keys, parent }: Group<Client>, proofs: Proofs) {
    const unseen = keys.filter((key) => !proofs.has(key));
    for (let start = 0; start < unseen.length; start += batch.size) {
      const chunk = unseen.slice(start, start + batch.size);
      if (chunk.length < 2 || chunk.length * costOf(call) < costOf(batch.call)) return;
      const sightings = await batch.read(aws, chunk, parent).catch(() => undefined);
      if (!sightings) return;
      addProofs(proofs, sightings);
    }
  }

  return async (group) => {
    const { call, list, batch, keys, parent } = group;
    const proofs: Proofs = new Map();
    if (list) {
      const inBatches = batch ? Math.ceil(keys.length / batch.size) * costOf(batch.call) : Number.POSITIVE_INFINITY;
      const costWithout = Math.min(keys.length * costOf(call), inBatches) / costOf(list.call);
      const listed = await sharedList(list)(parent).seek(keys, costWithout);
      for (const key of keys) {
        const proof = listed.get(key);
        if (proof) proofs.set(key, proof);
      }
    }
    if (batch) await readBatches(batch, group, proofs);
    return proofs;
  };
}
