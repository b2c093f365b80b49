import type { Handler } from '../../catalog/handler-calls.ts';
import { mainActionsOf } from '../../catalog/handler-calls.ts';
import { isIamType, revertGrants } from '../../catalog/remedies.ts';
import { defer, repairCommand } from '../../model/deferrals.ts';
import type { Operation, OperationItem } from '../../model/operation.ts';
import { consequencesOf, idsOf, staysDeleted, takesUpdate } from '../../model/operation.ts';
import { someOf } from '../../model/phrases.ts';
import { placeOfStack } from '../../model/place.ts';
import type { AccessSimulator, RepairRights } from '../../model/ports/access.ts';
import { NESTED_STACK_TYPE } from '../../model/stack.ts';
import type { Deferral, Effect } from '../../model/ticket.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { OwnCall } from '../../stacks/own-calls.ts';
import { actionsOfCalls, callsOfAnyUpdate, callsOfRollback, handlerCalls } from '../../stacks/own-calls.ts';
import { answersOn, isDenied } from '../access/call-answers.ts';
import { mayReadAsRepairRole } from '../access/repair-role.ts';
import { referencesToPin } from '../protection.ts';

type Work = Pick<Operation, 'items' | 'rollback' | 'converge'>;

interface Judgement {
  obstacle?: Deferral;
  /** For the ticket: what the plan will ask of its caller's own rights. */
  needs?: string;
}

const USE_CLI = 'Consent with the CLI, under credentials of your own:';

/** A reader with any other effect rules the plan out by itself. */
const HANDLERS_FOR: Partial<Record<Effect, Handler[]>> = {
  updated: ['update'],
  'may-be-replaced': ['update', 'create', 'delete'],
  replaced: ['create', 'delete'],
};

/** Whether whoever repairs here has the rights for the steps that this plan takes for this item. */
export async function judgeRights(
  item: OperationItem,
  work: Work,
  deployed: DeployedStack,
  rights: RepairRights,
): Promise<Judgement> {
  const { id: stackId, roleArn } = deployed.stack;
  const notEnabled = whatIsNotEnabled(item, deployed, rights);
  if (notEnabled || roleArn || item.route === 'leave') return { obstacle: notEnabled };
  const calls = [
    ...(work.rollback ? callsOfRollback(deployed, work.rollback.skip) : []),
    ...(takesUpdate(item, work) ? callsOfUpdates(item, work, deployed) : []),
  ];
  const subject = { ...item, stackId };
  const refusal = (explanation: string, cure: string) => ({
    obstacle: defer(subject, 'no-service-role', `The stack has no service role, and ${explanation}.`, [
      cure,
      repairCommand(subject),
    ]),
  });

  if (rights.scopedRole) {
    const lacking = calls.filter((call) => !mayReadAsRepairRole(call, placeOfStack(stackId)));
    // What a rollback has still to undo is not all on record, so the repair role continues none.
    if (lacking.length === 0 && !work.rollback) return {};
    const what = work.rollback ? 'run the handlers of its rollback' : inWords(lacking);
    return refusal(`the repair role may not ${what}`, `Give the stack a service role. Or: ${USE_CLI}`);
  }
  if (calls.length === 0) return {};
  const denied = rights.simulator ? await deniedToRepairer(calls, stackId, rights.simulator) : [];
  if (denied.length > 0) {
    const cure = `Use credentials that allow ${actionsOfCalls(denied).join(', ')}, as those that deploy the stack do. Then:`;
    return refusal(`you may not ${inWords(denied)}`, cure);
  }
  const actions = actionsOfCalls(calls);
  const needed = actions.length > 0 ? `at least ${someOf(actions)}` : `the rights to ${inWords(calls)}`;
  return { needs: `The stack has no service role, so you need ${needed}.` };
}

/** What the hub does itself, and only where both it and the member have enabled that. */
function whatIsNotEnabled(item: OperationItem, { stack, template }: DeployedStack, rights: RepairRights) {
  const { logicalId, resourceType, physicalId, verb, route, facts } = item;
  const subject = { ...item, stackId: stack.id };
  const enable = `Enable it for the account. Or: ${USE_CLI}`;
  if (route === 'revert') {
    const isRevertible = revertGrants(resourceType, physicalId, placeOfStack(stack.id)) !== undefined;
    if (!rights.scopedRole || (isRevertible && rights.allowRevert)) return undefined;
    const explanation = isRevertible
      ? `Reverting ${logicalId} is not enabled for this account.`
      : `The repair role may not update ${logicalId} (${resourceType}).`;
    const cure = [isRevertible ? enable : USE_CLI, repairCommand(subject, '--properties')];
    return defer(subject, 'revert-not-permitted', explanation, cure);
  }
  const made = verb === 'recreate' ? [logicalId, ...(route === 'by-name' ? facts.attachments : [])] : [];
  const iam = made.filter((id) => isIamType(template.Resources[id]?.Type ?? ''));
  if (iam.length === 0 || rights.allowIam) return undefined;
  const explanation = `Creating IAM resources (${iam.join(', ')}) is not enabled here.`;
  return defer(subject, 'iam-not-enabled', explanation, [enable, repairCommand(subject)]);
}

/**
 * Taking a dead resource out of the stack needs no right: if its handler is denied, the update still succeeds, and
 * there was nothing to delete. Whether a pin calls its reader's handler is unverified, so it counts.
 */
function callsOfUpdates(item: OperationItem, work: Work, deployed: DeployedStack): OwnCall[] {
  const dead = work.items.filter(staysDeleted);
  const deadIds = idsOf(dead);
  const run = (logicalId: string, does: Handler) =>
    deployed.resources.flatMap((one) => (one.logicalId === logicalId ? handlerCalls(deployed, one, does) : []));
  const pinned = referencesToPin(work).filter(({ kind, name }) => kind === 'resource' && !deadIds.includes(name));
  const { readers = [], reachesParent } = consequencesOf(item) ?? {};
  const repointed = readers.flatMap(({ logicalId, resourceType, effect }) => {
    const isHere = deployed.resources.some((one) => one.logicalId === logicalId && one.type === resourceType);
    return (deadIds.includes(logicalId) && isHere ? [] : (HANDLERS_FOR[effect] ?? [])).flatMap((does) =>
      isHere ? run(logicalId, does) : { logicalId, does, actions: mainActionsOf(resourceType, does) },
    );
  });
  const { name, id } = deployed.stack;
  const byRoot: OwnCall = {
    logicalId: name,
    does: 'update',
    actions: mainActionsOf(NESTED_STACK_TYPE, 'update'),
    arn: id,
  };
  return [
    ...(item.route === 'redeploy' ? run(item.logicalId, 'create') : []),
    ...pinned.flatMap((reader) => run(reader.name, 'update')),
    ...repointed,
    ...(reachesParent ? [byRoot] : []),
    ...callsOfAnyUpdate(deployed, new Set(idsOf(dead.filter(({ route }) => route !== 'redeploy')))),
  ];
}

/** Someone who may only look is not the one who will repair, and their ticket's digest must serve that other person. */
export async function deniedToRepairer(
  calls: OwnCall[],
  stackId: string,
  simulator: AccessSimulator,
): Promise<OwnCall[]> {
  const repairing = { actions: ['cloudformation:ExecuteChangeSet'], arn: stackId };
  const answers = await answersOn([repairing, ...calls], placeOfStack(stackId).region, simulator);
  return isDenied(answers.get(repairing)) ? [] : calls.filter((call) => isDenied(answers.get(call)));
}

function inWords(calls: OwnCall[]): string {
  const parts = (['create', 'update', 'delete', 'read'] as const).flatMap((does) => {
    const logicalIds = [...new Set(idsOf(calls.filter((call) => call.does === does)))];
    return logicalIds.length > 0 ? `${does === 'read' ? 'read values for' : does} ${someOf(logicalIds)}` : [];
  });
  return parts.join(', and to ');
}
