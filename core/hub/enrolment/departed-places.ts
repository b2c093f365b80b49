import pMap from 'p-map';
import * as z from 'zod';
import { placeKey } from '../../model/place.ts';
import type { Store } from '../../model/ports/store.ts';
import { collection } from '../../records/collection.ts';
import { inventoryRecords } from '../../records/inventory.ts';
import type { Hub } from '../ports.ts';
import { coverageRecords } from '../scans/coverage.ts';
import { isInFleet } from './roster.ts';

const RECORDS_AT_ONCE = 25;
// Well within the coordinator's time. The next scan takes the rest.
const MAX_RECORDS = 10_000;

/** By `account/region`. A place's inventories have a partition of their own, which nothing else would lead to. */
export const departedPlaces = (store: Store) => collection(store, 'departed-places', z.object({}));

export async function forgetPlacesOutside(accounts: string[], regions: string[], store: Store): Promise<void> {
  const places = new Set(accounts.flatMap((account) => regions.map((region) => placeKey({ account, region }))));
  for await (const { id } of coverageRecords(store).all()) {
    if (places.has(id)) continue;
    await departedPlaces(store).put(id, {});
    await coverageRecords(store).delete(id);
  }
}

/** The journal stays, as the audit trail. So does the enrolment, which only the member's own stack can write again. */
export async function dropDepartedInventories(hub: Hub): Promise<void> {
  let allowance = MAX_RECORDS;
  for await (const { id } of departedPlaces(hub.store).unopened()) {
    const [account = '', region = ''] = id.split('/');
    const place = { ...hub.place, account, region };
    if (!(await isInFleet(place, hub))) {
      const inventories = inventoryRecords(hub.store, place);
      const stackIds = [];
      for await (const { id: stackId } of inventories.unopened()) if (stackIds.push(stackId) === allowance) break;
      await pMap(stackIds, (stackId) => inventories.delete(stackId), { concurrency: RECORDS_AT_ONCE });
      allowance -= stackIds.length;
      if (allowance === 0) return;
    }
    await departedPlaces(hub.store).delete(id);
  }
}
