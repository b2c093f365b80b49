export const VERDICTS = [
  'confirmed',
  'unconfirmed',
  'stack-missing',
  'recovered',
  'replaced',
  'dependency-missing',
  'modified',
  'unfinished',
  'stuck',
] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Whether the verdict proves that something is wrong. `unconfirmed` only makes a scan incomplete. */
export const isDrift = (verdict: Verdict): boolean => verdict !== 'unconfirmed' && verdict !== 'recovered';
