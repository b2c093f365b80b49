import type * as z from 'zod';
import type { Grant } from '../model/grant.ts';
import type { Place } from '../model/place.ts';
import type { Blueprint } from '../model/ports/remedies.ts';
import type { Fields } from '../model/values.ts';
import type { DeployedResource } from '../template/resolve.ts';
import type { BackupList } from './type-lists.generated.ts';

/** What a file in `services/` says of one type. Schemas are functions, so that none is built before it is needed. */
export interface Description {
  /** Its first group is the name within the physical id. Left out where the id is the name. */
  name?: RegExp;
  /** `SERVICE:PREFIX`, which the name follows, or the whole of an ARN that has another form. */
  arn?: string | ((name: string, place: Place) => string);
  /** Matches `SERVICE:RESOURCE` of its ARN. The first group is the physical id. Without a group, the ARN is. */
  idInArn?: RegExp;
  /** What stands before the hyphen of an EC2 id. */
  idPrefix?: string;
  /** Only those that follow with certainty. A pattern takes its first group from the physical id. */
  attributes?: Record<string, RegExp | ((source: AttributeSource) => string | undefined)>;
  /** The attributes that AWS issues anew each time that it is made, even under its old name. */
  reissued?: string[];
  /** It goes, or comes loose, with the host that the property `via` names, and is put back with it. */
  hangsOn?: { host: string; via: string; schema(): z.ZodType };
  /** Its name identifies it. These are the properties that can be set again, and the grants, which delete nothing. */
  recreate?: {
    schema(): z.ZodType;
    grants: Grants;
    /** Present where Unwedge can restore a backup under the old name. They take the place of `grants`. */
    backupGrants?: Grants;
  };
  /** It has no code of its own, and Cloud Control can make it under its old name. */
  cloudControl?: {
    nameProperty: string;
    /** The attribute by which Cloud Control knows it, where that is not its physical id. */
    identifier?: string;
    /** What its handler sets by further calls, and a half-made one lacks. */
    setLater?: string[];
    /** It is rebuilt if it declares one of these: a protection that would come late, or what needs further rights. */
    rebuiltWith?: string[];
    /** What its handler calls. Without these the service rebuilds it. None may pass a role. */
    grants?: Grants;
  };
  /** A custom resource whose handler does nothing until it is deleted. */
  actsOnlyOnDelete?: true;
  restoreGrants?: Grants;
  /** What its update handler calls under Cloud Control. None may delete a resource, run code or pass a role. */
  revertGrants?: Grants;
  /** The paths that can be set back without losing data: at any time, to a greater number, or to just one value. */
  safeReverts?: { always?: string; upwards?: string; onlyTo?: Record<string, string> };
  /** AWS Backup knows it by its ARN, and these functions in adapters/remedies/backups list its service's own. */
  backups?: readonly BackupList[];
  /** The AWS CLI's command that lists its backups, where Unwedge cannot. */
  backupsCommand?: string;
  cannotHaveBackups?(properties: Fields): boolean;
  /** Says that AWS deletes such a one unasked. Whoever does not know that looks for a culprit, or repairs it in vain. */
  deletedByAws?(properties: Fields): string | false;
  /** The registry lists no handlers for it, and those of this type do the same. */
  worksLike?: string;
}

export type Types = Record<string, Description>;

/** `name` is undefined for an id of an unexpected form. */
export type AttributeSource = DeployedResource & { name?: string; arn: string };

/** The repair role as a whole is granted what the id `*` is, which `declares` every property. */
export type Grants = (
  resource: Omit<Blueprint, 'attachments'> & {
    arn: string;
    place: Place;
    attachments: Blueprint[];
    declares(property: string): boolean;
  },
) => Grant[];

export const ID_AS_ARN = /^(arn:.+)$/;
export const LAST_SEGMENT = /[:/]([^:/]+)$/;
export const itsId = ({ physicalId }: AttributeSource) => physicalId;
export const itsName = ({ name }: AttributeSource) => name;
export const itsArn = ({ name, arn }: AttributeSource) => name && arn;
