import type { DoctorCheck, DoctorReport } from '../../core/doctor/report.ts';
import { type Line, type Tone, toned } from '../terminal.ts';

const STATUS_WIDTH = 9;
const NAME_WIDTH = 17;

const CONCLUSIONS: Record<DoctorReport['result'], Line> = {
  ready: toned('green', 'Ready.'),
  'not-ready': toned('red', 'Not ready.'),
  'readiness-unknown': toned('yellow', 'Nothing needed is known to be missing. A scan names any denial.'),
};

function checkLines({ name, status, needed, detail, cure }: DoctorCheck): Line[] {
  const text = status.padEnd(STATUS_WIDTH) + name.padEnd(NAME_WIDTH) + detail;
  if (status === 'ok') return [text];
  const tone: Tone = status === 'missing' ? 'red' : 'yellow';
  const head = needed ? toned(tone, text) : toned('dim', `${text} (optional)`);
  return cure ? [head, ' '.repeat(STATUS_WIDTH + NAME_WIDTH) + cure] : [head];
}

export function doctorLines({ result, checks, policyToAdd }: DoctorReport): Line[] {
  const heading = checks.some(({ needed, unknownActions }) => needed && unknownActions?.length)
    ? 'This policy grants what was denied. More may be missing, so attach the whole policies named above:'
    : 'This policy grants just what is missing:';
  const policy = policyToAdd ? ['', heading, ...JSON.stringify(policyToAdd, null, 2).split('\n')] : [];
  return [...checks.flatMap(checkLines), ...policy, '', CONCLUSIONS[result]];
}
