import { createLimiter } from '../../adapters/aws/limiter.ts';
import { awsMembers } from '../../adapters/fleet/members.ts';
import type { Hub, Members } from '../../core/hub/ports.ts';
import { withRepairRights } from '../../core/hub/repairs/repair-rights.ts';
import { openHub } from './hub.ts';

/** The hub, for a function that looks into member accounts. */
export function openReader(): Hub & { members: Members } {
  const hub = openHub();
  const members = awsMembers(createLimiter(hub.clock, hub.config.quotaShare));
  return { ...hub, members: withRepairRights(members, hub) };
}
