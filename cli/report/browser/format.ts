import type { Dependant } from '../../../core/model/finding.ts';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

const relative = new Intl.RelativeTimeFormat('en');

export const number = (value: number): string => value.toLocaleString('en');

export const moment = (time: string): string => `${time.slice(0, 16).replace('T', ' ')} UTC`;

/** Rounded towards now, so that a deadline never looks further off than it is. */
export function fromNow(time: string): string {
  const difference = Date.parse(time) - Date.now();
  const unit = UNITS.find(([, length]) => Math.abs(difference) >= 2 * length);
  if (unit) return relative.format(Math.trunc(difference / unit[1]), unit[0]);
  return difference > 0 ? 'in under 2 minutes' : 'just now';
}

export const placeOf = ({ account, region }: { account: string; region: string }): string => `${account}/${region}`;

export const shortType = (type: string): string => type.replace(/^AWS::/, '');

/** What concerns a stack as a whole has the stack's name for a logical id. */
export const nameOf = ({
  stackPath,
  logicalId,
  resourceType,
}: Record<'stackPath' | 'logicalId' | 'resourceType', string>): string =>
  stackPath === logicalId && resourceType === 'AWS::CloudFormation::Stack' ? stackPath : `${stackPath} › ${logicalId}`;

export function dependantKind({ kind, resourceType = '', exportName }: Dependant): string {
  if (kind === 'resource') return shortType(resourceType);
  if (kind === 'importer') return 'stack that imports it';
  return exportName ? 'exported Output' : 'Output';
}
