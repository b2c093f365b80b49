import { allow, type Grant } from '../model/grant.ts';
import type { Place } from '../model/place.ts';

/** Spaces separate the names. */
export const actionsOf = (service: string, names: string) => names.split(' ').map((name) => `${service}:${name}`);

export const allowIn = (service: string, names: string, ...arns: string[]) => allow(actionsOf(service, names), arns);

export const anyKey = ({ partition, region }: Place): string => `arn:${partition}:kms:${region}:*:key/*`;

export const passedTo = (service: string, roles: string[]): Grant =>
  allow(['iam:PassRole'], roles, { StringEquals: { 'iam:PassedToService': `${service}.amazonaws.com` } });

/** A service uses a key with its caller's rights, an AWS managed key too. The caller gets no direct use of it. */
export function keysThrough(services: string[], place: Place): Grant {
  const actions = ['kms:CreateGrant', 'kms:Decrypt', 'kms:DescribeKey', 'kms:Encrypt', 'kms:GenerateDataKey*'];
  const StringLike = { 'kms:ViaService': services.map((service) => `${service}.*`) };
  return allow(actions, [anyKey(place)], { StringLike });
}
