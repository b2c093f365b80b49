import type { Place } from '../../model/place.ts';
import { isInFleet, regionsOf } from '../enrolment/roster.ts';
import type { Hub } from '../ports.ts';
import { namesStacks, type ScanScope } from '../scans/scans.ts';
import { ApiProblem } from './problem.ts';

/** The place that a request names, which is the hub's own unless it says otherwise. */
export async function placeOf(scope: ScanScope, hub: Hub): Promise<Place> {
  const regions = regionsOf(hub);
  const usual = regions.includes(hub.place.region) ? hub.place.region : regions[0];
  const place = { ...hub.place, account: scope.account ?? hub.place.account, region: scope.region ?? usual ?? '' };
  if (await isInFleet(place, hub)) return place;
  throw new ApiProblem(422, 'OutsideFleet', `Account ${place.account} in ${place.region} is not in the fleet.`, {
    cure: "Add it to the hub's configuration. An account found through a unit joins with the next scan of the fleet.",
  });
}

/** A stack's name means something in one place only, so a scope that names stacks is pinned to one. */
export async function checkedScope(scope: ScanScope, hub: Hub): Promise<ScanScope> {
  if (!namesStacks(scope) && !scope.account && regionsOf(hub).includes(scope.region ?? regionsOf(hub)[0] ?? '')) {
    return scope;
  }
  const { account, region } = await placeOf(scope, hub);
  return namesStacks(scope) ? { ...scope, account, region } : scope;
}
