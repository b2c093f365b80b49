import { createLimiter } from '../../adapters/aws/limiter.ts';
import { dividedShare, shareOf } from '../../adapters/aws/shares.ts';
import { awsMembers } from '../../adapters/fleet/members.ts';
import type { Hub, Members } from '../../core/hub/ports.ts';
import { quotaLeases, type Reader } from '../../core/hub/quota-leases.ts';
import { withRepairRights } from '../../core/hub/repairs/repair-rights.ts';
import { openHub } from './hub.ts';

/** The hub, for a function that looks into member accounts. One that reads whole stacks says what kind of reader it is. */
export function openReader(reader?: Reader): Hub & { members: Members } {
  const hub = openHub();
  const { clock, config } = hub;
  const share = reader ? dividedShare(shareOf(config.quotaShare, clock), quotaLeases(reader, hub)) : config.quotaShare;
  return { ...hub, members: withRepairRights(awsMembers(createLimiter(clock, share)), hub) };
}
