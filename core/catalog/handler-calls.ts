import type { Place } from '../model/place.ts';
import { HANDLER_CALLS } from './handler-calls.generated.ts';
import { descriptionOf, nameOf } from './types.ts';

const HANDLERS = ['create', 'read', 'update', 'delete'] as const;
export type Handler = (typeof HANDLERS)[number];

function rowOf(declaredType: string) {
  const type = descriptionOf(declaredType).worksLike ?? declaredType;
  const start = HANDLER_CALLS.indexOf(`\n${type.replace('AWS::', '')} `) + 1;
  const line = start > 0 ? HANDLER_CALLS.slice(start, HANDLER_CALLS.indexOf('\n', start)) : '';
  const [, prefix, arn, ...handlers] = line.replaceAll('~', type.split('::')[2] ?? '').split(' ');
  return { prefix, arn, handlers };
}

/** The handler makes at least one of these calls, and may make others. Empty where its calls are not published. */
export function mainActionsOf(type: string, handler: Handler): string[] {
  const { prefix, handlers } = rowOf(type);
  return (handlers[HANDLERS.indexOf(handler)]?.match(/\w+/g) ?? []).map((action) => `${prefix}:${action}`);
}

/** Undefined where the physical id does not tell. */
export function arnOfResource(type: string, physicalId: string, { partition, region, account }: Place) {
  const { arn } = rowOf(type);
  if (!arn || physicalId.includes('|')) return undefined;
  if (physicalId.startsWith('arn:')) return physicalId;
  // The id of a parameter or an alias begins with what its ARN has already.
  const name = arn.includes('/%') ? physicalId.replace(/^(alias)?\//, '') : nameOf(type, physicalId);
  const inPlace = arn.replace(':R:', `:${region}:`).replace(':A:', `:${account}:`);
  return `arn:${partition}:${inPlace.replace('%', () => name)}`;
}
