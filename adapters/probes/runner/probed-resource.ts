import type { Place } from '../../../core/model/place.ts';
import type { ProbeTarget } from '../../../core/model/ports/prober.ts';
import type { AwsSession } from '../../aws/session.ts';
import { awsTrail } from '../../cloudtrail/trail.ts';
import { NotProbeable } from './answer.ts';

/** Typed access to identifying properties. Each accessor throws `NotProbeable` rather than give a doubtful value. */
export interface Properties {
  has(name: string): boolean;
  text(name: string, shape: RegExp): string;
  optionalText(name: string, shape: RegExp): string | undefined;
  /** Empty when the property is not declared. */
  texts(name: string, shape: RegExp): string[];
  /** One object or a list of them. */
  objects(name: string): Properties[];
}

export interface ProbedResource
  extends Properties,
    Pick<ProbeTarget, 'physicalId' | 'owner' | 'uniqueId' | 'revision' | 'written' | 'singly'> {
  id: string;
  place: Place;
  /** When CloudTrail last saw a resource of this type and id deleted. Undefined too where it cannot be asked. */
  deletedAt(): Promise<string | undefined>;
  /** Calls `read` once for all the targets of one check that pass the same `parent`. */
  share<Client, Result>(aws: Client, read: SharedRead<Client, Result>, parent?: string): Promise<Result>;
}

type SharedRead<Client, Result> = (aws: Client, parent: string) => Promise<Result>;

export function probedResourceOf(
  target: ProbeTarget,
  shape: RegExp,
  session: AwsSession,
  share: ProbedResource['share'],
): ProbedResource {
  const { physicalId, owner, uniqueId, revision, written, singly } = target;
  const { place } = session;
  const id = extract(physicalId, shape, place);
  // The physical id can name a parent by its bare name where the template gives an ARN in another place.
  for (const value of Object.values(target.properties)) requireArnHere(value, place);
  const deletedAt = () =>
    awsTrail(session)
      .findDeletion(target)
      .then(
        (found) => found?.deletedAt,
        () => undefined,
      );
  return {
    ...propertiesOf(target.properties, place),
    id,
    physicalId,
    owner,
    uniqueId,
    revision,
    written,
    singly,
    place,
    share,
    deletedAt,
  };
}

/** Lives for one check only, so that a shared reply is never older than the question it answers. */
export function createSharing(): ProbedResource['share'] {
  const replies = new Map<unknown, Map<string, Promise<unknown>>>();
  return <Client, Result>(aws: Client, read: SharedRead<Client, Result>, parent = '') => {
    const byParent = replies.get(read) ?? new Map<string, Promise<unknown>>();
    replies.set(read, byParent);
    if (!byParent.has(parent)) byParent.set(parent, read(aws, parent));
    return byParent.get(parent) as Promise<Result>;
  };
}

function propertiesOf(values: Record<string, unknown>, place: Place): Properties {
  const has = (name: string) => values[name] !== undefined;
  const text = (name: string, shape: RegExp) => propertyText(values[name], shape, place);
  return {
    has,
    text,
    optionalText: (name, shape) => (has(name) ? text(name, shape) : undefined),
    texts: (name, shape) => (has(name) ? [values[name]].flat().map((item) => propertyText(item, shape, place)) : []),
    objects: (name) =>
      [values[name]].flat().map((item) => {
        if (typeof item !== 'object' || item === null) throw new NotProbeable('unresolved-identifier');
        return propertiesOf(item as Record<string, unknown>, place);
      }),
  };
}

// CloudFormation's replies turn each non-ASCII character into a question mark, and a NoEcho value reads as four stars.
const NOT_THE_REAL_VALUE = /\?|\*{4}|\{\{resolve:|\p{Cc}/u;

function propertyText(value: unknown, shape: RegExp, place: Place): string {
  const isPlain = ['string', 'number', 'boolean'].includes(typeof value);
  if (!isPlain) throw new NotProbeable('unresolved-identifier');
  return extract(String(value), shape, place);
}

function extract(text: string, shape: RegExp, place: Place): string {
  const match = shape.exec(text);
  if (!match || NOT_THE_REAL_VALUE.test(text)) throw new NotProbeable('unresolved-identifier');
  requireArnHere(text, place);
  return match.slice(1).find((group) => group !== undefined) ?? text;
}

function requireArnHere(value: unknown, place: Place): void {
  if (typeof value !== 'string' || !value.startsWith('arn:')) return;
  const [, , , region, account] = value.split(':');
  requireHere(place, { region, account });
}

/** Asked about a resource of another account or region, a service gives a true not-found. */
export function requireHere(place: Place, { region, account }: { region?: string; account?: string }): void {
  const isElsewhere = (region && region !== place.region) || (account && account !== place.account);
  if (isElsewhere) throw new NotProbeable('cannot-be-probed');
}
