import { type Place, placeKey } from '../../model/place.ts';
import { enrolmentOf } from '../enrolment/enrolments.ts';
import { isInFleet } from '../enrolment/roster.ts';
import { readKillSwitch } from '../kill-switch.ts';
import type { Hub } from '../ports.ts';
import { coverageOf, PLACE_GAP_MEANINGS, shutsOut } from '../scans/coverage.ts';

export interface RepairBarrier {
  code: 'RepairsStopped' | 'RepairNotEnabled' | 'PlaceUnreachable';
  detail: string;
  cure: string;
}

/** Why the service would not repair anything in this place now. Ask before a consent locks a stack. */
export async function repairBarrier(
  place: Omit<Place, 'partition'> & { createdAt?: string },
  hub: Hub,
): Promise<RepairBarrier | undefined> {
  if (!hub.config.repair.enabled) {
    const cure =
      'Set repair.enabled in the configuration and deploy the hub, or repair from the command line, without --api.';
    return { code: 'RepairNotEnabled', detail: 'This hub repairs nothing.', cure };
  }
  const [killSwitch, enrolment, inFleet, coverage] = await Promise.all([
    readKillSwitch(hub.store),
    enrolmentOf(place, hub.store),
    isInFleet(place, hub),
    coverageOf(place, hub.store),
  ]);
  if (killSwitch.engaged) {
    return { code: 'RepairsStopped', detail: 'The kill switch is engaged.', cure: 'Have an approver release it.' };
  }
  if (inFleet && enrolment?.repair) {
    // The enrolment is newer word than a scan that missed it, and so is a ticket that an event has led to since.
    const isReachedSince = coverage && (coverage.reachedAt || (place.createdAt ?? '') > coverage.attemptedAt);
    if (!shutsOut(coverage?.gap) || coverage.gap.cause === 'not-enrolled' || isReachedSince) return undefined;
    const detail = `The hub's last scan could not get into ${placeKey(place)}. ${PLACE_GAP_MEANINGS[coverage.gap.cause]}`;
    return { code: 'PlaceUnreachable', detail, cure: `${coverage.gap.cure} Then scan it again.` };
  }
  return {
    code: 'RepairNotEnabled',
    detail: `Account ${place.account} has not enabled repair in ${place.region}, or has left the fleet.`,
    cure: 'Deploy its member stack with Repair=true, or repair from the command line, without --api.',
  };
}
