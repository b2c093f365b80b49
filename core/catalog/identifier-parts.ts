import { memoized } from '../model/once.ts';
import { REGISTRY_TYPES } from './registry-types.generated.ts';

export interface IdentifierPart {
  name: string;
  /** This part is the physical id; any other is the template property of that name. */
  isPhysicalId: boolean;
}

const partsIn = memoized((service: string) => new Map(REGISTRY_TYPES.get(service)?.split(' ').map(decode)));

/** The parts of a type's Cloud Control identifier, in schema order. Undefined for a type that AWS does not publish. */
export function identifierPartsOf(type: string): IdentifierPart[] | undefined {
  const service = type.slice(0, type.lastIndexOf('::'));
  return partsIn(service).get(type.slice(service.length + 2));
}

/** `Stage=RestApiId,*StageName`, where the star marks the physical id. A bare name is identified by that alone. */
function decode(entry: string): [string, IdentifierPart[]] {
  const [name = '', parts = '*Id'] = entry.split('=');
  return [name, parts.split(',').map((part) => ({ name: part.replace('*', ''), isPhysicalId: part.startsWith('*') }))];
}
