import type { KillSwitch } from '../hub/kill-switch.ts';
import { type Coverage, PLACE_GAP_MEANINGS, type PlaceGapCause } from '../hub/scans/coverage.ts';
import { placeKey } from '../model/place.ts';
import { type DoctorCheck, passed } from './report.ts';

const SHUT_OUT: PlaceGapCause[] = ['not-enrolled', 'account-suspended', 'role-unavailable', 'access-denied'];
/** A scan with one of these gaps got into the place all the same. */
const LET_IN: PlaceGapCause[] = ['partly-checked', 'unknown-stack'];

function checkPlace(coverage: Coverage): DoctorCheck {
  const { gap, attemptedAt } = coverage;
  const place = placeKey(coverage);
  if (!gap || LET_IN.includes(gap.cause)) return passed('enrolment', `${place} was scanned at ${attemptedAt}.`);
  return {
    name: 'enrolment',
    needed: true,
    status: SHUT_OUT.includes(gap.cause) ? 'missing' : 'unknown',
    detail: `The scan of ${attemptedAt} did not get into ${place}. ${PLACE_GAP_MEANINGS[gap.cause]}`,
    cure: gap.cure,
  };
}

/** Goes by each place's last scan: one check for all that were reached, and one for each of the others. */
export function checkEnrolment(places: Coverage[]): DoctorCheck[] {
  if (places.length === 0) {
    const cure = "Check that the hub's configuration covers it, and scan it through the hub.";
    return [
      {
        name: 'enrolment',
        needed: true,
        status: 'unknown',
        detail: 'No scan has tried such an account and region.',
        cure,
      },
    ];
  }
  const checks = places.map(checkPlace);
  const others = checks.filter(({ status }) => status !== 'ok');
  const reached = checks.length - others.length;
  return reached > 1 ? [passed('enrolment', `The last scan reached ${reached} places.`), ...others] : checks;
}

export function checkKillSwitch({ engaged }: KillSwitch, needed: boolean): DoctorCheck {
  if (!engaged) return { ...passed('kill-switch', 'Not engaged.'), needed };
  const cure = 'Have an approver send PUT /kill-switch with {"engaged":false}.';
  return { name: 'kill-switch', needed, status: 'missing', detail: 'Engaged: no repair can run.', cure };
}
