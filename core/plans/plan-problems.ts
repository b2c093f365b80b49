import { HOLD_NO_DATA } from '../catalog/type-lists.generated.ts';
import type { CureStep } from '../model/cure.ts';
import type { DeferralReason } from '../model/deferrals.ts';
import { defer, removeInSource } from '../model/deferrals.ts';
import type { Operation, OperationItem } from '../model/operation.ts';
import { consequencesOf, endsOnOriginal, idsOf, itemsToRemove, staysDeleted, takesUpdate } from '../model/operation.ts';
import { someOf } from '../model/phrases.ts';
import type { AffectedReader, Deferral, PinObstacle } from '../model/ticket.ts';
import type { PlannedTicket } from './plan.ts';
import { deletedNestedStacks, isUnprotected, outputsUsing, readersOf, referencesToPin } from './protection.ts';

type Work = Pick<Operation, 'items' | 'converge'>;
type Problem = [reason: DeferralReason, explanation: string, cure: CureStep[]];

const conflict = (explanation: string): Problem => [
  'conflicting-verbs',
  explanation,
  ['Bring back both, or forget or leave both.'],
];

const PIN_OBSTACLES: Record<PinObstacle, string> = {
  'unknown-value': 'in a value that is secret or that CloudFormation no longer has on record',
  'fixed-at-creation': 'in a property that cannot change without putting its data at risk',
};

/** Why a change to this reader rules a plan out, if it does. */
function harmOf({ logicalId, resourceType, effect, properties }: AffectedReader, id: string): Problem | undefined {
  const byHand = `Restore ${id} under its old id if its service can. Otherwise`;
  switch (effect) {
    case 'updated':
      return undefined;
    case 'replaced':
    case 'may-be-replaced':
      if (HOLD_NO_DATA.test(resourceType)) return undefined;
      return [
        'would-replace-data',
        `A new ${id} ${effect === 'replaced' ? 'would' : 'could'} replace ${logicalId} (${resourceType}), which can hold data.`,
        [`${byHand} back up ${logicalId}, and deploy it with UpdateReplacePolicy: Retain before you replace ${id}.`],
      ];
    case 'keeps-name':
      return [
        'live-dependants',
        `A new ${id} would replace ${logicalId} (${resourceType}), and CloudFormation cannot replace what keeps a custom name.`,
        [`${byHand} give ${logicalId} another name in the deploy that replaces ${id}.`],
      ];
    case 'loses-provider':
      return [
        'live-dependants',
        `${id} is the provider of ${logicalId}, and CloudFormation never lets a provider's ARN change.`,
        [`Create ${id} by hand under its old name.`],
      ];
    case 'imports':
      return [
        'imported-output',
        `${logicalId} imports the Output ${properties.join(', ')}, and an export that is in use cannot change.`,
        [
          `Deploy ${logicalId} with the export's value in place of the import. Repair this stack. Then put the import back.`,
        ],
      ];
    case 'unknown':
      return [
        'would-replace-data',
        `It is not known what a new ${id} would replace by way of ${logicalId}, because a related stack could not be read.`,
        ['Grant the read actions on the whole root stack, or wait if it was throttled.'],
      ];
  }
}

/** At most one problem for each item, and none for an item that is left. */
export function findProblems(ticket: PlannedTicket, work: Work, needs: (id: string) => OperationItem[]): Deferral[] {
  const { items, converge } = work;
  const byId = new Map(items.map((item) => [item.logicalId, item]));
  const removed = new Set(idsOf(itemsToRemove(work)));
  const inThisPlan = ({ stackPath, logicalId }: AffectedReader) =>
    stackPath === ticket.stackPath ? byId.get(logicalId) : undefined;
  const isUpdated = (item: OperationItem) => takesUpdate(item, work);

  const unpinnableIn = (gone: string[]) => referencesToPin(work, { gone }).find(({ unpinnable }) => unpinnable);
  const [inFlip, inRemoval] = [unpinnableIn([]), unpinnableIn([...removed])];
  const goneForGood = idsOf(items.filter(({ route }) => route === 'forget' && converge === 'now'));
  const dropped = new Set(outputsUsing(items.filter(({ logicalId }) => goneForGood.includes(logicalId))));
  const stillRead = items.find(
    (item) =>
      staysDeleted(item) &&
      item.route !== 'redeploy' &&
      readersOf(item).some(({ kind, name }) => (kind === 'output' ? !dropped.has(name) : !goneForGood.includes(name))),
  );
  const deletedChildren = idsOf(deletedNestedStacks(items));

  // A subscription that is put back with its topic delivers again, but keeps its finding: it has a new ARN.
  const isPolicy = (id: string) => byId.get(id)?.resourceType !== 'AWS::SNS::Subscription';

  /** A resource needs what it reads, and is not safe without the policies that hung on it. */
  function missingCompany(item: OperationItem): Problem | undefined {
    const { logicalId, route, facts } = item;
    const isLeft = (one?: OperationItem) => one?.route === 'leave' && staysDeleted(one);
    const needed =
      item.verb === 'recreate' || route === 'by-name'
        ? needs(logicalId).filter((one) => one.route === 'forget' || isLeft(one))
        : [];
    const hanging = route === 'by-name' ? facts.attachments.filter((id) => isLeft(byId.get(id)) && isPolicy(id)) : [];
    const lacking = [...idsOf(needed), ...hanging];
    if (lacking.length > 0) return conflict(`${logicalId} cannot be created again without ${someOf(lacking)}.`);
    // Only CloudFormation can pass on a new id, and it restores nothing.
    const renewed = route === 'by-name' ? needs(logicalId).filter((one) => one.route === 'redeploy') : [];
    if (renewed.length > 0)
      return conflict(`${logicalId} cannot be restored while ${someOf(idsOf(renewed))} gets a new id.`);
    const users = route === 'forget' ? readersOf(item).filter(({ kind }) => kind === 'resource') : [];
    const revived = users.map(({ name }) => name).filter((name) => byId.get(name)?.verb === 'restore');
    return revived.length > 0 ? conflict(`${someOf(revived)} would come back and still use ${logicalId}.`) : undefined;
  }

  /** After a forget it is the user's unchanged source that makes the resource anew. */
  function harmOfNewId(item: OperationItem): Problem | undefined {
    const isForgotten = item.route === 'forget';
    for (const reader of (isForgotten ? item.facts.ofNewId : consequencesOf(item))?.readers ?? []) {
      const fellow = inThisPlan(reader);
      // A reader that is forgotten until the user's deploy is still in the stack, so CloudFormation would update it.
      if (fellow && removed.has(fellow.logicalId)) continue;
      if (fellow && staysDeleted(fellow)) {
        if (isForgotten) continue;
        return conflict(`${fellow.logicalId} reads ${item.logicalId}, and cannot be updated while it is deleted.`);
      }
      const isElsewhere = reader.effect.endsWith('replaced') && reader.stackPath !== ticket.stackPath;
      const logicalId = isElsewhere ? `${reader.stackPath}/${reader.logicalId}` : reader.logicalId;
      const harm = harmOf({ ...reader, logicalId }, item.logicalId);
      if (harm && (!isForgotten || harm[0] === 'would-replace-data')) return harm;
    }
    return undefined;
  }

  function whyNoUpdate(item: OperationItem): Problem | undefined {
    const { logicalId, facts } = item;
    const needsRetain = isUnprotected(item);
    if (!needsRetain && !isUpdated(item)) return undefined;
    const byHand = needsRetain
      ? [
          `Restore what is deleted outside CloudFormation, or ask for another verb. A deploy that removes ${logicalId} without Retain destroys whatever has its name by then.`,
        ]
      : removeInSource({ stackId: ticket.stackId }, [logicalId]);
    const lead = needsRetain ? `${logicalId} cannot be given a Retain policy` : 'The stack cannot be updated';
    const reason = needsRetain ? 'unprotected-removal' : 'live-dependants';
    const stuck = needsRetain || item.protection === 'flip' ? inFlip : inRemoval;
    if (stuck?.unpinnable) {
      return [
        reason,
        `${lead}: ${stuck.name} uses ${stuck.item.logicalId} ${PIN_OBSTACLES[stuck.unpinnable]}.`,
        byHand,
      ];
    }
    const children = deletedChildren.filter((id) => needsRetain || !removed.has(id));
    if (children.length > 0) {
      return [
        reason,
        `${lead} while the nested stack ${someOf(children)} is deleted.`,
        [`Repair ${someOf(children)} first.`],
      ];
    }
    if (removed.has(logicalId) && facts.importers.length > 0) {
      const importers = facts.importers.join(', ');
      return [
        'imported-output',
        `${importers} imports an Output built from ${logicalId}.`,
        [`Deploy ${importers} without the import.`],
      ];
    }
    if (endsOnOriginal(item) && stillRead) {
      return conflict(
        `${logicalId} needs the original template deployed, which still uses the deleted ${stillRead.logicalId}.`,
      );
    }
    return undefined;
  }

  return items.flatMap((item) => {
    if (item.route === 'leave') return [];
    const { logicalId, physicalId, verb } = item;
    const subject = { stackId: ticket.stackId, logicalId, physicalId, verb };
    const { noUpdate } = ticket.facts;
    const problem = missingCompany(item) ?? harmOfNewId(item) ?? whyNoUpdate(item);
    if (noUpdate && isUpdated(item) && problem?.[0] !== 'would-replace-data')
      return [{ ...noUpdate, logicalId, physicalId, verb }];
    if (problem) return [defer(subject, ...problem)];
    const lack = item.facts.lacksRights?.find((way) => way.route === item.route && way.takesUpdate === isUpdated(item));
    return lack ? [lack.obstacle] : [];
  });
}
