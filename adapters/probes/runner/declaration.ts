import type { DeclaredFacts } from '../../../core/catalog/declared-facts.ts';
import type { ClientClass } from '../../aws/session.ts';
import type { ProbeAnswer } from './answer.ts';
import type { Batch, List } from './bulk.ts';
import type { ProbedResource } from './probed-resource.ts';

export interface Probe<Client> extends DeclaredFacts {
  /** The shape of the physical id. Nothing else is looked up. The first group that matched, if any, is `subject.id`. */
  id: RegExp;
  /** The operation that `read` calls, for evidence and to weigh its quota. */
  call: string;
  /**
   * The errors of `read` that mean the resource, or its parent, is gone. Every other error proves nothing. List only
   * what the SDK documents for `call`. For one that can also mean "denied", let a list decide through `secondCall`.
   */
  goneOn: string[];
  /**
   * Asks for no secret or stored data. `unlessState` serves tombstones, and `amongChildren` reads a parent once. Give
   * `present` only a `created` or `uniqueId` that changes when the resource is made again, and at no other time.
   */
  read(aws: Client, subject: ProbedResource): Promise<ProbeAnswer>;
  /** Bulk reads only ever prove presence, so leave out one that hides a pending deletion. Types that name the same one share its calls. */
  list?: List<Client>;
  batch?: Batch<Client>;
  /** What a bulk read calls this resource; `subject.id` by default, and undefined for one that it cannot show. */
  key?(subject: ProbedResource): string | undefined;
  /** For bulk reads that cover one parent at a time. */
  parent?(subject: ProbedResource): string;
  /** For a type whose policy is not among the properties that Cloud Control reads. `noneOn`: it has no policy. */
  policy?: { action: string; noneOn?: string[]; read(aws: Client, physicalId: string): Promise<string | undefined> };
}

export interface Service<Client, Each = Probe<Client>> {
  client: ClientClass<Client>;
  /** The service's name in CloudTrail. */
  eventSource: string;
  probes: Record<string, Each>;
}

export type DeclaredProbe<Client> = Omit<Probe<Client>, 'actions' | 'deletedBy' | 'goneOn'> & Partial<Probe<Client>>;

/** Unless a probe says otherwise, its IAM actions are named like its calls, and no error means that it is gone. */
export function defineService<Client>(service: Service<Client, DeclaredProbe<Client>>): Service<Client> {
  const probes = Object.entries(service.probes).map(([type, probe]) => {
    const calls = new Set([probe.call, probe.list?.call, probe.batch?.call].filter(Boolean).sort());
    const actions = [...calls].map((call) => `${service.eventSource.split('.')[0]}:${call}`);
    return [type, { actions, deletedBy: {}, goneOn: [], ...probe }];
  });
  return { ...service, probes: Object.fromEntries(probes) };
}

/** For a type whose physical id says nothing, because its properties identify it. */
export const OPAQUE_ID = /^.+$/;
export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** An ARN of one service, with a pattern for what follows the account. */
export function arnOf(service: string, resource: RegExp): RegExp {
  return new RegExp(`^arn:[\\w-]+:${service}:[\\w-]*:\\d{12}:${resource.source}$`);
}
