import { memberRoleArn } from '../../core/hub/names.ts';
import type { Members } from '../../core/hub/ports.ts';
import { assumeRole } from '../aws/assume-role.ts';
import { openCloud } from '../aws/cloud.ts';
import type { Limiter } from '../aws/limiter.ts';
import { createSession } from '../aws/session.ts';

export function awsMembers(limiter: Limiter): Members {
  return {
    async open(place) {
      const credentials = await assumeRole(
        { RoleArn: memberRoleArn('scan', place), RoleSessionName: 'unwedge-scan' },
        { otherRegion: place.region },
      );
      return openCloud(createSession(place, { credentials }, limiter));
    },
  };
}
