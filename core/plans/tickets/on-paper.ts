import { isAttachment } from '../../catalog/remedies.ts';
import { defer, repairCommand } from '../../model/deferrals.ts';
import {
  endsOnOriginal,
  idsOf,
  isLeaving,
  itemsToRemove,
  type OperationItem,
  staysDeleted,
} from '../../model/operation.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { Deferral, Ticket } from '../../model/ticket.ts';
import { deployBucketOf } from '../../stacks/deploy-bucket.ts';
import { matchesDeployedText } from '../../template/deployed-text.ts';
import { Halt } from '../halt.ts';
import { allTexts, editsProcessed, itemsToFlip, needsRemoval } from '../texts.ts';
import type { OfferedPlan } from './offer.ts';
import type { Pin } from './pins.ts';
import type { Situation } from './situation.ts';
import { mismatchHalt, movedValueHalt, needsBucket, tooLargeHalt, undamaged } from './template-obstacles.ts';

/** As long as an operation's id, since a marker counts towards a template's size. */
const ANY_ID = '0'.repeat(16);

/** The true text of the deployed template: the file that a person gave, or else what the evidence shows. */
function trueTextOf({ deployed, originalText, givenText, texts }: Situation): string {
  const subject = { stackId: deployed.stack.id };
  if (givenText === undefined) return undamaged(subject, texts.original);
  if (matchesDeployedText(givenText, originalText)) return givenText;
  throw mismatchHalt(subject, givenText, originalText);
}

/** A policy that is gone has most often gone with its host, and an update that reads a deleted host fails. */
function requireHosts({ deployed, unanswered }: Situation, leaving: OperationItem[]): void {
  const attachments = idsOf(leaving.filter(({ resourceType }) => isAttachment(resourceType)));
  for (const { logicalId, cure = 'Clear what keeps it from being checked.' } of unanswered) {
    const hanging = deployed.graph.dependantsOf(logicalId).find((one) => attachments.includes(one.logicalId));
    if (!hanging) continue;
    const subject = { stackId: deployed.stack.id };
    const explanation = `${hanging.logicalId} may have gone with ${logicalId}, which could not be checked.`;
    throw new Halt('end', defer(subject, 'absence-unproved', explanation, [cure, 'Then:', repairCommand(subject)]));
  }
}

/** Makes every edit of these plans on paper, and says why one of them could not be deployed, if it could not. */
function obstacleOnPaper(situation: Situation, plans: readonly OfferedPlan[], allPins: Pin[]): Deferral | undefined {
  const { deployed, templateBucket } = situation;
  const stackId = deployed.stack.id;
  const tried = new Set<string>();
  try {
    for (const { plan, converge } of plans) {
      const edits = { id: ANY_ID, stackId, converge, items: plan.items };
      const shape = JSON.stringify([
        idsOf(itemsToFlip(edits)),
        idsOf(itemsToRemove(edits)),
        idsOf(plan.items.filter(endsOnOriginal)),
      ]);
      if ((itemsToFlip(edits).length === 0 && !needsRemoval(edits)) || tried.has(shape)) continue;
      tried.add(shape);
      if (situation.movedReaders.length > 0) throw movedValueHalt({ stackId }, situation.movedReaders);
      requireHosts(situation, plan.items.filter(isLeaving));
      const pinned = new Set(idsOf(plan.items.filter((item) => staysDeleted(item) || item.readers)));
      const pins = allPins.filter(({ reads }) => reads.some((logicalId) => pinned.has(logicalId)));
      const original = trueTextOf(situation);
      const isTransformed = situation.original.Transform !== undefined && editsProcessed(edits, pins);
      const processed = isTransformed ? undamaged({ stackId }, situation.texts.processed) : original;
      if (allTexts(edits, { original, processed }, pins).some(needsBucket) && !templateBucket) {
        throw tooLargeHalt({ stackId }, undefined);
      }
    }
    return undefined;
  } catch (error) {
    if (error instanceof Halt) return error.deferral;
    throw error;
  }
}

/** The same, with the deploy tool's bucket for a large template. The service's role may write only to its own. */
export async function tryOnPaper(
  situation: Situation,
  plans: readonly OfferedPlan[],
  pins: Pin[],
  cloud: Cloud,
): Promise<Pick<Ticket['facts'], 'noUpdate' | 'templateBucket'>> {
  const noUpdate = obstacleOnPaper(situation, plans, pins);
  if (noUpdate?.reason !== 'template-too-large' || (await cloud.repairRights?.())?.scopedRole) return { noUpdate };
  const templateBucket = await deployBucketOf(situation.deployed.stack, situation.originalText, cloud);
  if (!templateBucket) return { noUpdate };
  return { noUpdate: obstacleOnPaper({ ...situation, templateBucket }, plans, pins), templateBucket };
}
