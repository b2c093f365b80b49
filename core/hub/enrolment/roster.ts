import type { Place } from '../../model/place.ts';
import { placeKey } from '../../model/place.ts';
import type { Directory, Hub } from '../ports.ts';
import { coverageRecords } from '../scans/coverage.ts';
import { enrolmentOf } from './enrolments.ts';

export interface Roster {
  accounts: string[];
  suspended: string[];
}

export const regionsOf = ({ config, place }: Hub): string[] =>
  config.regions.length > 0 ? [...new Set(config.regions)] : [place.region];

const isExcluded = (id: string, { config }: Hub): boolean => config.organization?.exclude.includes(id) ?? false;

const namedAccounts = (hub: Hub): string[] => [hub.place.account, ...hub.config.accounts];

export function rosterOf(found: { id: string; isActive: boolean }[], hub: Hub): Roster {
  const accounts = new Set([...namedAccounts(hub), ...found.map(({ id }) => id)]);
  return {
    accounts: [...accounts].filter((id) => !isExcluded(id, hub)).sort(),
    suspended: found.filter(({ isActive }) => !isActive).map(({ id }) => id),
  };
}

/** The hub's account, the listed ones and all those under the listed units, less the exclusions. */
export async function listRoster(hub: Hub, directory: Directory): Promise<Roster> {
  const units = new Set(hub.config.organization?.units);
  const found = [];
  // One call at a time, since Organizations allows few a second. A set is iterated over what is added to it, too.
  for (const unit of units) {
    if (isExcluded(unit, hub)) continue;
    found.push(...(await directory.accountsIn(unit)));
    for (const child of await directory.unitsIn(unit)) units.add(child);
  }
  return rosterOf(found, hub);
}

/** An account found through a unit counts from the first scan that listed it. */
export async function isInFleet(place: Omit<Place, 'partition'>, hub: Hub): Promise<boolean> {
  if (!regionsOf(hub).includes(place.region) || isExcluded(place.account, hub)) return false;
  if (namedAccounts(hub).includes(place.account)) return true;
  return (await coverageRecords(hub.store).read(placeKey(place))) !== undefined;
}

export async function isWatched(place: Omit<Place, 'partition'>, hub: Hub): Promise<boolean> {
  return (await isInFleet(place, hub)) && (await enrolmentOf(place, hub.store)) !== undefined;
}
