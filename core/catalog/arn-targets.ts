import type { Place } from '../model/place.ts';
import type { ProbeTarget } from '../model/ports/prober.ts';
import { descriptionOf, typesWith } from './types.ts';

const IDS_IN_TEXT =
  /\b[a-z]+-(?:[0-9a-f]{17}|[0-9a-f]{8})\b|\barn:aws[a-z-]*:[a-z0-9-]+:[a-z0-9-]*:\d{12}:[\w+=.@/:-]*\w/g;

/** The wrong account or region answers a true not-found, so an ARN from elsewhere is never probed. */
export function targetOfArn(arn: string, place: Place): ProbeTarget | 'other-place' | undefined {
  const [, , service, region, account, ...rest] = arn.split(':');
  if (account !== place.account || (region !== '' && region !== place.region)) return 'other-place';
  for (const type of typesWith('idInArn')) {
    const match = descriptionOf(type).idInArn?.exec([service, ...rest].join(':'));
    if (match) return { type, physicalId: match[1] ?? arn, properties: {} };
  }
  return undefined;
}

/** The resources of this place that a text names by ARN or EC2 id. */
export function targetsNamedIn(text: string, place: Place): ProbeTarget[] {
  return [...new Set(text.match(IDS_IN_TEXT))].flatMap((id) => {
    const ec2Type = typesWith('idPrefix').find((type) => id.startsWith(`${descriptionOf(type).idPrefix}-`));
    const target = ec2Type ? { type: ec2Type, physicalId: id, properties: {} } : targetOfArn(id, place);
    return typeof target === 'object' ? [target] : [];
  });
}
