import { once } from '../../model/once.ts';
import type { RepairRights } from '../../model/ports/access.ts';
import type { Config } from '../config/schema.ts';
import { type Enrolment, enrolmentOf } from '../enrolment/enrolments.ts';
import type { Hub, Members } from '../ports.ts';

/** No more than both the hub and the member have granted. */
export const rightsGranted = ({ repair }: Config, enrolment: Enrolment | undefined): RepairRights => ({
  scopedRole: true,
  allowIam: repair.iam && enrolment?.recreateIam,
  allowRevert: repair.revert && enrolment?.revert,
  templateBucket: enrolment?.stagingBucket,
});

/** Tells each scan what a repair there could do. Where the hub repairs nothing, its tickets are for users of the CLI. */
export function withRepairRights(members: Members, { config, store }: Hub): Members {
  return {
    async open(place) {
      const repairRights = once(async () => {
        const enrolment = await enrolmentOf(place, store);
        return enrolment?.repair ? rightsGranted(config, enrolment) : undefined;
      });
      return { ...(await members.open(place)), repairRights };
    },
  };
}
