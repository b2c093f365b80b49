import type { Place } from '../model/place.ts';

/** Members know the hub by its account and region alone, so what they address has a fixed name. */
export const HUB_NAMES = {
  inboundBus: 'unwedge-inbound',
  changesBus: 'unwedge-changes',
  enrolFunction: 'unwedge-enrol',
  hookFunction: 'unwedge-hook',
  repairMachine: 'unwedge-repair',
  scanMachine: 'unwedge-scan',
} as const;

export type MemberRole = 'scan' | 'repair';

/** A member's role trusts the hub's roles under one path, and no others. */
export const HUB_ROLE_PATHS: Record<MemberRole, string> = { scan: '/unwedge/reader/', repair: '/unwedge/repairer/' };

/** IAM is global, so the name holds the region: one template can then go to several regions of an account. */
export const memberRoleName = (role: MemberRole, region: string): string => `unwedge-${role}-${region}`;

export const memberRoleArn = (role: MemberRole, { partition, account, region }: Place): string =>
  `arn:${partition}:iam::${account}:role/${memberRoleName(role, region)}`;

/** What the hub's constructs tell its functions. */
export type EnvironmentName =
  | 'HUB_PARTITION'
  | 'HUB_ACCOUNT'
  | 'TABLE_NAME'
  | 'CLERK_FUNCTION'
  | 'FORENSICS_BUCKET'
  | 'PROBE_QUEUE_URL'
  | 'SLACK_QUEUE_URL';

/** The table's partition for what does not fit the items of this one. Whoever may use the one may use the other. */
export const overflowOf = (partition: string): string => `overflow/${partition}`;
