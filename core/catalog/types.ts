import { arnIn, type Place } from '../model/place.ts';
import { own } from '../model/values.ts';
import type { DeriveAttribute } from '../template/resolve.ts';
import type { Description } from './description.ts';
import { TYPES } from './services.generated.ts';

export type Catalog = typeof TYPES;
export type TypeWith<Fact extends keyof Description> = {
  [Type in keyof Catalog]: Fact extends keyof Catalog[Type] ? Type : never;
}[keyof Catalog];

/** Empty for a type that the catalog does not know. */
export const descriptionOf = (type: string): Description => own(TYPES, type) ?? {};

export const typesWith = (fact: keyof Description): string[] =>
  Object.keys(TYPES).filter((type) => fact in descriptionOf(type));

const nameIn = (type: string, id: string) => (descriptionOf(type).name ?? /^(?!arn:)([^|]+)$/).exec(id)?.[1];

export const nameOf = (type: string, physicalId: string): string => nameIn(type, physicalId) ?? physicalId;

/** Empty for a type whose description has no `arn`. */
export function arnOf(type: string, physicalId: string, place: Place): string {
  const { arn = '' } = descriptionOf(type);
  if (typeof arn !== 'string') return arn(nameOf(type, physicalId), place);
  const [service = '', ...prefix] = arn.split(':');
  return arn && arnIn(place, service, prefix.join(':') + nameOf(type, physicalId));
}

export const deriveAttribute: DeriveAttribute = (resource, attribute) => {
  const { type, physicalId, place } = resource;
  const { attributes = {} } = descriptionOf(type);
  const derivation = Object.hasOwn(attributes, attribute) ? attributes[attribute] : undefined;
  if (derivation instanceof RegExp) return derivation.exec(physicalId)?.[1];
  return derivation?.({ ...resource, name: nameIn(type, physicalId), arn: arnOf(type, physicalId, place) });
};

export const isNewAttribute = (type: string, { attribute = '' }: { attribute?: string }): boolean =>
  descriptionOf(type).reissued?.includes(attribute) ?? false;
