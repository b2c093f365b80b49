/** One region of one account. */
export interface Place {
  partition: string;
  account: string;
  region: string;
}

export const placeKey = ({ account, region }: Pick<Place, 'account' | 'region'>): string => `${account}/${region}`;

/** Whether a place passes a filter. What the filter leaves out matches any. */
export function isInPlace(filter: Partial<Place>, { account, region }: Pick<Place, 'account' | 'region'>): boolean {
  return (filter.account ?? account) === account && (filter.region ?? region) === region;
}

export function arnIn({ partition, region, account }: Place, service: string, resource: string): string {
  return `arn:${partition}:${service}:${region}:${account}:${resource}`;
}

/** A stack id is `arn:PARTITION:cloudformation:REGION:ACCOUNT:stack/NAME/UUID`. */
export function placeOfStack(stackId: string): Place {
  const [, partition = '', , region = '', account = ''] = stackId.split(':');
  return { partition, account, region };
}

export function nameOfStack(stackId: string): string {
  return stackId.split('/')[1] ?? stackId;
}

/** What the id of every stack in this place starts with. */
export const stackIdPrefix = (place: Place): string => arnIn(place, 'cloudformation', 'stack/');

export function urlSuffixOf(partition: string): string | undefined {
  if (partition === 'aws-cn') return 'amazonaws.com.cn';
  return partition === 'aws' || partition === 'aws-us-gov' ? 'amazonaws.com' : undefined;
}
