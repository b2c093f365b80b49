import type { KillSwitch } from '../hub/kill-switch.ts';
import type { Coverage, PlaceGapCause } from '../hub/scans/coverage.ts';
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
    detail: `${place} was ${gap.cause} in the scan of ${attemptedAt}.`,
    cure: gap.cure,
  };
}

/** Goes by each place's last scan: one check for all that were reached, and one for each of the others. */
export function checkEnrolment(places: Coverage[]): DoctorCheck[] {
  if (places.length === 0) {
    const cure = "DoctorCheck that the hub's configuration covers it, and run unwedge detect with the same options.";
    return [{ name: 'enrolment', needed: true, status: 'unknown', detail: 'No scan has tried such a place.', cure }];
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
