import { randomUUID } from 'node:crypto';
import type { Caller } from '../iam/caller.ts';
import type { Properties, Resource } from '../resource-table.ts';
import type { Region } from '../world.ts';
import { Failure } from './failure.ts';
import { generatedName, genericAttributes, genericIdentity } from './types/generic.ts';

export interface Naming {
  region: Region;
  /** `<stack>-<logical id>-<random>`, cut to fit. The same each time it is asked for one resource. */
  generatedName(maxLength?: number): string;
}

/** How one resource type departs from what the resource specification implies. Every member is optional. */
export interface Provider {
  /** The id in the resource table. It may write a generated name into `properties`. */
  physicalId?(properties: Properties, naming: Naming): string;
  /** What `Ref` gives and the stack lists, where that is unique only within a parent (a stage's name). */
  ref?(resource: Resource): string;
  /** Laid over the generic attributes after each create and update. Earlier values are in `resource.attributes`. */
  attributes?(resource: Resource, region: Region): Properties;
  /** Runs before the resource is stored. Throw a `HandlerError` to fail. */
  create?(resource: Resource, region: Region): void;
  /** Runs with the new properties in place. They are put back if it throws. */
  update?(resource: Resource, previous: Properties, region: Region): void;
  /** What CloudFormation's delete does, in place of removing the resource from the table. */
  delete?(resource: Resource, region: Region): void;
  /** Whether handlers answer not-found although the table has it. By default, when it is soft-deleted. */
  isGone?(resource: Resource, region: Region): boolean;
  /** The handler's words for a missing resource. */
  notFound?(physicalId: string): string;
  /** Cloud Control's primary identifier, where the specification's parts do not add up to it. */
  identifier?(resource: Resource): string;
  /** The properties that Cloud Control and drift detection read, where siblings or defaults add to them. */
  read?(resource: Resource, region: Region): Properties;
  /** Laid over what Cloud Control reads, where the service keeps a part from this caller without failing. */
  concealed?(resource: Resource, region: Region, caller: Caller): Properties;
}

/** A resource handler's failure, worded as stack events word it. */
export class HandlerError extends Failure {
  readonly code: string;
  readonly detail: string;

  constructor(code: string, detail: string) {
    super(`Resource handler returned message: "${detail}" (RequestToken: ${randomUUID()}, HandlerErrorCode: ${code})`);
    this.code = code;
    this.detail = detail;
  }
}

interface Draft {
  type: string;
  properties: Properties;
  stack?: Resource['stack'];
}

/** Names a new resource and works out its attributes. It is not yet in the table. */
export function buildResource(region: Region, { type, properties, stack }: Draft, provider: Provider = {}): Resource {
  const naming = { region, generatedName: generatedName(stack?.stackName, stack?.logicalId ?? type.split('::')[2]) };
  const physicalId = provider.physicalId?.(properties, naming) ?? genericIdentity(type, properties, naming);
  const { account, name, world } = region;
  const created = { account, region: name, createdAt: world.clock.now(), stack };
  const resource: Resource = { type, physicalId, properties, attributes: {}, data: {}, ...created };
  refreshAttributes(region, resource, provider);
  return resource;
}

export function refreshAttributes(region: Region, resource: Resource, provider: Provider): void {
  const own = provider.attributes?.(resource, region);
  resource.attributes = { ...genericAttributes(resource), ...own };
}
