import type * as z from 'zod';
import type { Grant } from '../model/grant.ts';
import { groupBy } from '../model/group-by.ts';
import { memoized } from '../model/once.ts';
import type { Place } from '../model/place.ts';
import type { Blueprint } from '../model/ports/remedies.ts';
import type { Grants } from './description.ts';
import { actionsOf, allowIn } from './grants.ts';
import { resourcePolicy, texts } from './property-values.ts';
import type { Catalog, TypeWith } from './types.ts';
import { arnOf, deriveAttribute, descriptionOf, typesWith } from './types.ts';

export type RestorableType = TypeWith<'restoreGrants'>;
export type RecreatableType = TypeWith<'recreate'>;
export type AttachmentType = TypeWith<'hangsOn'>;
type Parsed<Rule extends { schema(): z.ZodType }> = z.output<ReturnType<Rule['schema']>>;
export type PropertiesOf<Type extends RecreatableType> = Parsed<Catalog[Type]['recreate']>;
export type AttachmentProperties<Type extends AttachmentType> = Parsed<Catalog[Type]['hangsOn']>;

export const OPERATION_TAG = 'unwedge:operation';

/** What a scan needs to learn whether a deleted resource left a backup. */
export const BACKUP_ACTIONS = [
  ...actionsOf('backup', 'DescribeRecoveryPoint ListRecoveryPointsByResource'),
  ...actionsOf('dynamodb', 'DescribeBackup ListBackups'),
  ...actionsOf('ec2', 'DescribeSnapshots ListSnapshotsInRecycleBin ListVolumesInRecycleBin'),
  ...actionsOf('rds', 'DescribeDBClusterAutomatedBackups DescribeDBClusterSnapshots'),
  ...actionsOf('rds', 'DescribeDBInstanceAutomatedBackups DescribeDBSnapshots'),
];

export const isRestorable = (type: string): type is RestorableType => 'restoreGrants' in descriptionOf(type);
export const isRecreatableByName = (type: string): type is RecreatableType => 'recreate' in descriptionOf(type);
export const isMadeByCloudControl = (type: string): boolean => 'cloudControl' in descriptionOf(type);
export const isAttachment = (type: string): type is AttachmentType => 'hangsOn' in descriptionOf(type);
export const isResourcePolicy = (type: string): boolean => descriptionOf(type).hangsOn?.schema === resourcePolicy;

/** The service creates these only where its operator has enabled that. */
export const isIamType = (type: string): boolean => type.startsWith('AWS::IAM::');

/** Whether this attachment, with its properties resolved, names that host. A function's version or alias is not it. */
export function hangsOn(attachment: Omit<Blueprint, 'physicalId'>, host: Omit<Blueprint, 'properties'>): boolean {
  const rule = descriptionOf(attachment.type).hangsOn;
  if (rule?.host !== host.type) return false;
  const names = texts.safeParse([attachment.properties[rule.via]].flat()).data ?? [];
  // IAM does not tell names apart by their case.
  if (isIamType(host.type)) return names.some((name) => name.toLowerCase() === host.physicalId.toLowerCase());
  return names.some((name) => name === host.physicalId || name.endsWith(`:function:${host.physicalId}`));
}

/** The properties that Unwedge can set again. Undefined unless the type is recreatable or an attachment. */
export const blueprintSchemaOf = memoized((type: string): z.ZodType | undefined => {
  const { recreate, hangsOn } = descriptionOf(type);
  return (recreate ?? hangsOn)?.schema();
});

/** Paths of the resolved properties that Unwedge cannot set again, on a recreatable type or an attachment. */
export function unsupportedProperties({ type, properties }: Omit<Blueprint, 'physicalId'>): string[] {
  const { cloudControl } = descriptionOf(type);
  if (cloudControl) return (cloudControl.rebuiltWith ?? []).filter((name) => properties[name] !== undefined);
  const schema = blueprintSchemaOf(type);
  if (!schema) return ['Type'];
  const paths = (schema.safeParse(properties).error?.issues ?? []).flatMap((issue) =>
    issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path],
  );
  return [...new Set(paths.map((path) => path.join('.')))];
}

const creating = (handler?: Grants): Grants | undefined =>
  handler &&
  ((resource) => [
    allowIn('cloudformation', 'CreateResource DescribeType GetResource GetResourceRequestStatus', '*'),
    ...handler(resource),
  ]);

/** Undefined where neither the physical id nor the properties tell. */
export function cloudControlIdentifier({ type, physicalId, properties }: Blueprint, place: Place): string | undefined {
  const attribute = descriptionOf(type).cloudControl?.identifier;
  return attribute
    ? deriveAttribute({ type, physicalId, place, property: (name) => properties[name] }, attribute)
    : physicalId;
}

/** What one operation needs for this one resource and its attachments. The statements hold names only. */
export function remedyGrants(
  verb: 'restore' | 'recreate' | 'revert',
  resource: Blueprint,
  place: Place,
  attachments: Blueprint[] = [],
): Grant[] {
  const { type, physicalId, properties } = resource;
  const { restoreGrants, recreate, revertGrants, cloudControl } = descriptionOf(type);
  const byName = resource.backup ? recreate?.backupGrants : (recreate?.grants ?? creating(cloudControl?.grants));
  const grants = { restore: restoreGrants, recreate: byName, revert: revertGrants }[verb];
  const declares = (property: string) => physicalId === '*' || Boolean(properties[property]);
  return grants?.({ ...resource, arn: arnOf(type, physicalId, place), place, attachments, declares }) ?? [];
}

const ofType = (type: string, physicalId = '*'): Blueprint => ({ type, physicalId, properties: {} });

/** One statement for all those that differ in their actions alone: a managed policy takes 6,144 characters. */
function byResource(grants: Grant[]): Grant[] {
  const alike = groupBy(grants, ({ Resource, Condition }) => JSON.stringify([Resource, Condition]));
  return [...alike.values()].map((group) => ({
    ...group[0],
    Action: [...new Set(group.flatMap(({ Action }) => Action))],
  }));
}

const ANY_BACKUP = { kind: 'recovery-point', id: '*' } as const;

/** What the repair role needs for every remedy. `place` may hold wildcards or template tokens. */
export const allRemedyGrants = (place: Place, { withIam }: { withIam: boolean }): Grant[] =>
  byResource([
    ...typesWith('restoreGrants').flatMap((type) => remedyGrants('restore', ofType(type), place)),
    ...[...typesWith('recreate'), ...typesWith('cloudControl')]
      .filter((type) => withIam || !isIamType(type))
      .flatMap((type) => remedyGrants('recreate', ofType(type), place)),
    ...typesWith('backups').flatMap((type) => remedyGrants('recreate', { ...ofType(type), backup: ANY_BACKUP }, place)),
  ]);

/** Cloud Control's actions take no resource. The handler's own actions are what confine a request. */
const cloudControl = () => allowIn('cloudformation', 'UpdateResource GetResourceRequestStatus', '*');

/** What a session needs to revert this one resource. Undefined for a type that the repair role may not revert. */
export const revertGrants = (type: string, physicalId: string, place: Place): Grant[] | undefined =>
  descriptionOf(type).revertGrants && [cloudControl(), ...remedyGrants('revert', ofType(type, physicalId), place)];

export const allRevertGrants = (place: Place): Grant[] => [
  cloudControl(),
  ...typesWith('revertGrants').flatMap((type) => remedyGrants('revert', ofType(type), place)),
];
