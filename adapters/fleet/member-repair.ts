import { memberRoleArn } from '../../core/hub/names.ts';
import type { Operation } from '../../core/model/operation.ts';
import { placeOfStack } from '../../core/model/place.ts';
import type { RepairCloud, RepairOptions } from '../../core/repair/ports.ts';
import { sessionPolicyFor } from '../../core/repair/session-policy.ts';
import { assumeRoleLazily } from '../aws/assume-role.ts';
import type { Limiter } from '../aws/limiter.ts';
import { openRepairCloud } from '../aws/repair-cloud.ts';
import { createSession } from '../aws/session.ts';

/** The member's repair role, cut down to this operation's stack, names and phase. CloudTrail shows the operation's id. */
export function openMemberRepair(operation: Operation, options: RepairOptions, limiter: Limiter): RepairCloud {
  const place = placeOfStack(operation.stackId);
  const credentials = assumeRoleLazily(
    {
      RoleArn: memberRoleArn('repair', place),
      RoleSessionName: `unwedge-${operation.id}`,
      Policy: sessionPolicyFor(operation, options),
    },
    { otherRegion: place.region },
  );
  return openRepairCloud(createSession(place, { credentials }, limiter), { ...options, scopedRole: true });
}
