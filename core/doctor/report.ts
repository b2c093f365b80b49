import { UnwedgeError } from '../model/errors.ts';
import type { Grant } from '../model/grant.ts';
import { policyDocument } from '../model/grant.ts';

export interface DoctorCheck {
  name: string;
  status: 'ok' | 'missing' | 'unknown';
  /** False for what only some uses need. */
  needed: boolean;
  detail: string;
  cure?: string;
  /** The statements that would allow what is denied. */
  grant?: Grant[];
  /** Actions that could be shown neither allowed nor denied. */
  unknownActions?: string[];
}

export interface DoctorReport {
  result: 'ready' | 'not-ready' | 'readiness-unknown';
  checks: DoctorCheck[];
  /** One IAM policy that allows everything needed and denied. */
  policyToAdd?: ReturnType<typeof policyDocument<Grant>>;
}

export const passed = (name: string, detail: string): DoctorCheck => ({ name, status: 'ok', needed: true, detail });

export const notTried = (name: string): DoctorCheck => ({
  name,
  status: 'unknown',
  needed: true,
  detail: 'Not tried, because an earlier check failed.',
});

export function failed(name: string, error: unknown): DoctorCheck {
  if (!(error instanceof UnwedgeError)) throw error;
  return { name, status: 'missing', needed: true, detail: error.message, cure: error.cure };
}

export function reportOn(checks: DoctorCheck[]): DoctorReport {
  const needed = checks.filter((check) => check.needed);
  const grants = needed.flatMap(({ grant }) => grant ?? []);
  const policyToAdd = grants.length > 0 ? policyDocument(grants) : undefined;
  if (needed.some(({ status }) => status === 'missing')) return { result: 'not-ready', checks, policyToAdd };
  return { result: needed.some(({ status }) => status === 'unknown') ? 'readiness-unknown' : 'ready', checks };
}
