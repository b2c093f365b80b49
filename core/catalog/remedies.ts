import type * as z from 'zod';
import type { Grant } from '../model/grant.ts';
import type { Place } from '../model/place.ts';
import type { Blueprint } from '../model/ports/remedies.ts';
import { ATTACHMENTS, type AttachmentType, hostNames } from './attachments.ts';
import { BLUEPRINTS, type RecreatableType } from './blueprints.ts';
import { RECREATE_GRANTS, RESTORE_GRANTS, type RestorableType } from './grants.ts';

export const OPERATION_TAG = 'unwedge:operation';

/** What a scan needs to learn whether a deleted resource left a backup. */
export const BACKUP_ACTIONS = [
  'backup:DescribeRecoveryPoint',
  'backup:ListRecoveryPointsByResource',
  'dynamodb:ListBackups',
  'ec2:DescribeSnapshots',
  'ec2:ListSnapshotsInRecycleBin',
  'ec2:ListVolumesInRecycleBin',
  'rds:DescribeDBClusterAutomatedBackups',
  'rds:DescribeDBClusterSnapshots',
  'rds:DescribeDBInstanceAutomatedBackups',
  'rds:DescribeDBSnapshots',
];

export const isRestorable = (type: string): type is RestorableType => Object.hasOwn(RESTORE_GRANTS, type);

export const isRecreatableByName = (type: string): type is RecreatableType => Object.hasOwn(BLUEPRINTS, type);

export const isAttachment = (type: string): type is AttachmentType => Object.hasOwn(ATTACHMENTS, type);

/** The service creates these only where its operator has enabled that. */
export const isIamType = (type: string): boolean => type.startsWith('AWS::IAM::');

/** Whether this attachment, with its properties resolved, names that host. A function's version or alias is not it. */
export function hangsOn(attachment: Omit<Blueprint, 'physicalId'>, host: Omit<Blueprint, 'properties'>): boolean {
  if (!isAttachment(attachment.type) || ATTACHMENTS[attachment.type].host !== host.type) return false;
  const names = hostNames.safeParse(attachment.properties[ATTACHMENTS[attachment.type].via]).data ?? [];
  // IAM does not tell names apart by their case.
  if (isIamType(host.type)) return names.some((name) => name.toLowerCase() === host.physicalId.toLowerCase());
  return names.some((name) => name === host.physicalId || name.endsWith(`:function:${host.physicalId}`));
}

/** Paths of the resolved properties that Unwedge cannot set again, on a recreatable type or an attachment. */
export function unsupportedProperties({ type, properties }: Omit<Blueprint, 'physicalId'>): string[] {
  let schema: z.ZodType;
  if (isRecreatableByName(type)) schema = BLUEPRINTS[type];
  else if (isAttachment(type)) schema = ATTACHMENTS[type].schema;
  else return ['Type'];
  const paths = (schema.safeParse(properties).error?.issues ?? []).flatMap((issue) =>
    issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path],
  );
  return [...new Set(paths.map((path) => path.join('.')))];
}

/** What one operation needs for this one resource and its attachments. The statements hold names only. */
export function remedyGrants(
  verb: 'restore' | 'recreate',
  resource: Blueprint,
  place: Place,
  attachments: Blueprint[] = [],
): Grant[] {
  if (verb === 'restore') return isRestorable(resource.type) ? RESTORE_GRANTS[resource.type](resource, place) : [];
  return isRecreatableByName(resource.type) ? RECREATE_GRANTS[resource.type](resource, place, attachments) : [];
}

/** What the repair role needs for every remedy. `place` may hold wildcards or template tokens. */
export function allRemedyGrants(place: Place, { withIam }: { withIam: boolean }): Grant[] {
  const anyOf = (type: string): Blueprint => ({ type, physicalId: '*', properties: {} });
  return [
    ...Object.keys(RESTORE_GRANTS).flatMap((type) => remedyGrants('restore', anyOf(type), place)),
    ...Object.keys(RECREATE_GRANTS)
      .filter((type) => withIam || !isIamType(type))
      .flatMap((type) => remedyGrants('recreate', anyOf(type), place)),
  ];
}
