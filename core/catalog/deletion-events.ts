import { childrenOf } from '../model/values.ts';
import { OWN_TYPES } from './own-types.generated.ts';

export interface DeletionEvent {
  type: string;
  /** Such as `kms.amazonaws.com`. */
  eventSource: string;
  /** Lambda and CloudFront add their API version to this name, so an event rule matches those by prefix. */
  eventName: string;
  paths: string[];
}

export const DELETION_EVENTS: readonly DeletionEvent[] = [...OWN_TYPES].flatMap(([type, { eventSource, deletedBy }]) =>
  Object.entries(deletedBy).map(([eventName, path]) => ({ type, eventSource, eventName, paths: [path].flat() })),
);

const LAMBDA_API_VERSIONS = new Map([
  ['DeleteAlias', '20150331'],
  ['DeleteEventSourceMapping', '20150331'],
  ['DeleteFunction', '20150331'],
  ['DeleteLayerVersion', '20181031'],
  ['RemovePermission', '20150331v2'],
]);

/** The whole names under which CloudTrail files a type's deletions. A lookup takes no prefix. */
export function recordedNamesOf(type: string): string[] {
  return DELETION_EVENTS.filter((event) => event.type === type).map(({ eventSource, eventName }) =>
    eventSource === 'lambda.amazonaws.com' ? eventName + (LAMBDA_API_VERSIONS.get(eventName) ?? '') : eventName,
  );
}

/** The fields of a CloudTrail record that matter here. */
export interface TrailRecord {
  eventSource?: string;
  eventName?: string;
  errorCode?: string;
  requestParameters?: unknown;
}

export interface Deletion {
  type: string;
  /** A name, id, URL or ARN, as the caller wrote it. For a child with no id of its own, that of its parent. */
  name: string;
}

const API_VERSION_SUFFIX = /\d{4}_?\d{2}_?\d{2}(v\d+)?$/;

/** What a record says was deleted: nothing for a call that failed or deletes nothing. */
export function deletionsIn(record: TrailRecord): Deletion[] {
  if (record.errorCode) return [];
  const eventName = record.eventName?.replace(API_VERSION_SUFFIX, '');
  const events = DELETION_EVENTS.filter(
    (each) => each.eventSource === record.eventSource && each.eventName === eventName,
  );
  return events.flatMap(({ type, paths }) =>
    paths.flatMap((path) => textsAt(record.requestParameters, path.split('.'))).map((name) => ({ type, name })),
  );
}

// The ARN of an alias, a version or a part of a GraphQL API has its parent in the middle.
const PARENT_IN_ARN = /^arn:[\w-]+:(?:lambda|appsync):[\w-]*:\d+:\w+[:/]([\w-]+)[:/]/;

export interface NamedResource {
  type: string;
  physicalId?: string;
  /** Its identifying properties. */
  properties?: Record<string, unknown>;
  seen?: { uniqueId?: string };
}

/** A child with no id of its own, such as a bucket policy, is named by its parent, and an address by its allocation. */
export function isNamedBy(deletion: Deletion, { type, physicalId, properties, seen }: NamedResource): boolean {
  if (type !== deletion.type || physicalId === undefined) return false;
  const parent = PARENT_IN_ARN.exec(physicalId)?.[1];
  return textsIn([physicalId, parent, seen?.uniqueId, properties]).some((name) => mayName(deletion.name, name));
}

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : childrenOf(value).flatMap(textsIn);

/** Whether two ways of naming a resource can mean the same one. Generous, since a match only triggers a probe. */
export function mayName(name: string, physicalId: string): boolean {
  const [one, other] = [plain(name), plain(physicalId)];
  return spellingsOf(other).includes(one) || spellingsOf(one).includes(other);
}

/** A DNS name is the same with or without its final dot, and Route 53 writes a star as `\052`. */
const plain = (name: string) => name.toLowerCase().replace(/\.$/, '').replace('\\052', '*');

/** The text itself, and what is left of it after each separator, with and without a secret's random suffix. */
function spellingsOf(text: string): string[] {
  const wholes = text.includes(':secret:') ? [text, text.replace(/-\w{6}$/, '')] : [text];
  return wholes.flatMap((whole) => [
    whole,
    ...[...whole.matchAll(/[:/|]/g)].map(({ index }) => whole.slice(index + 1)),
  ]);
}

/** CloudTrail spells a parameter with either initial, and EC2 wraps some in `OperationRequest` and `content`. */
function textsAt(value: unknown, path: string[]): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => textsAt(item, path));
  if (typeof value === 'string') return path.length === 0 ? [value] : [];
  if (value === null || typeof value !== 'object') return [];
  // Route 53 creates, changes and deletes records in one call.
  if ('action' in value && value.action !== 'DELETE') return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (key.toLowerCase() === path[0]?.toLowerCase()) return textsAt(inner, path.slice(1));
    return key === 'content' || key.endsWith('Request') ? textsAt(inner, path) : [];
  });
}
