import { factsOf } from '../../catalog/facts.ts';
import { CARRY_IDENTITY, HAVE_URL, HOLD_DATA } from '../../catalog/type-lists.generated.ts';
import { groupBy } from '../../model/group-by.ts';
import type { OperationItem, Route } from '../../model/operation.ts';
import { consequencesOf, isComingBack, isLeaving } from '../../model/operation.ts';
import { someOf } from '../../model/phrases.ts';
import type { Backup } from '../../model/ports/remedies.ts';
import { isCustomResource } from '../../model/stack.ts';
import type { AffectedReader, Effect, ItemFacts } from '../../model/ticket.ts';
import type { Verb } from '../../model/verbs.ts';
import { AFTER_SKIPPING } from '../../model/way-out.ts';
import { type PlannedTicket, skipList } from '../plan.ts';
import { outputsUsing, readersOf } from '../protection.ts';
import { NOTHING_STORED } from './root-causes.ts';

type Lossy = Pick<OperationItem, 'resourceType' | 'facts'>;

export function whatIsLost(item: Lossy): string {
  const { notPutBack } = item.facts;
  return ownLoss(item) + (notPutBack ? ` Not put back: ${notPutBack.join('; ')}.` : '');
}

/** The types whose loss takes words of their own. None of them comes back empty. */
const LOSSES = new Map([
  ['AWS::ApiGateway::ApiKey', 'Its value, unless the template declares one. Whoever calls with it needs the new one.'],
  ['AWS::AutoScaling::AutoScalingGroup', 'Its instances, and what was on their disks. A new group launches others.'],
  [
    'AWS::EC2::Instance',
    'What was on the disks that went with it, and its addresses. A new one starts from its image.',
  ],
  [
    'AWS::IAM::Role',
    'Its unique id. Policies elsewhere that named it must be saved again, and a function that kept running on it must be given its role again to read its environment.',
  ],
  ['AWS::KMS::Key', 'The key material: nothing encrypted under it can be read again.'],
  ['AWS::KMS::ReplicaKey', 'Its grants. A new one has the key material of its primary key.'],
  ['AWS::Route53::HostedZone', 'The records that no template declares. A new public zone has other name servers.'],
  [
    'AWS::SecretsManager::Secret',
    'Its value and versions. A new one has only a value that the template gives or generates.',
  ],
  [
    'AWS::SSM::Parameter',
    'Its history, and any value that was set outside the template. A new one has the declared value.',
  ],
]);

const startsEmpty = (resourceType: string): boolean => HOLD_DATA.test(resourceType) && !LOSSES.has(resourceType);

function ownLoss({ resourceType, facts }: Lossy): string {
  if (facts.recoverable) return 'Nothing yet. Unless it is restored in time, all that it holds or encrypts.';
  const particular = LOSSES.get(resourceType);
  if (particular) return particular;
  if (HAVE_URL.test(resourceType)) return 'Its URL changes, so whatever calls the old one needs the new.';
  if (startsEmpty(resourceType)) return 'Whatever data it held. A new one starts empty.';
  if (factsOf(resourceType).holdsData) return 'Anything that it held beyond what the template declares.';
  return CARRY_IDENTITY.test(resourceType)
    ? 'Its id. Whatever knows it outside the stack must be given the new one.'
    : NOTHING_STORED;
}

interface Setting {
  ticket: PlannedTicket;
  isLastResource: boolean;
  /** The logical ids of the ticket's own items, which have steps of their own. */
  onTicket?: ReadonlySet<string>;
}

export const STILL_BEING_DESTROYED = 'Its deletion goes ahead: forgetting it does not cancel that.';

const UNPROVEN = 'This writes values in place of references for a while, which has not been tried on AWS.';

const EFFECT_WORDS: Record<Effect, string> = {
  updated: 'updates',
  'may-be-replaced': 'may replace',
  replaced: 'replaces',
  'keeps-name': 'cannot replace',
  'loses-provider': 'breaks',
  imports: 'breaks the import of',
  unknown: 'may change',
};

const ROUTE_STEPS: Record<Route, (item: OperationItem, setting: Setting) => string[]> = {
  restore: (item, setting) => [
    item.resourceType === 'AWS::KMS::Key'
      ? 'Cancel the deletion, and enable the key unless the template disables it.'
      : 'Cancel the deletion.',
    ...rollbackStep(item, setting),
  ],
  'by-name': (item, setting) => [
    item.facts.backup
      ? restoreStep(item.facts.backup)
      : `Create it again under its old name${emptyIfData(item)} as the deployed template declares it.`,
    ...(item.facts.attachments.length > 0 ? [`Put back ${item.facts.attachments.join(', ')}.`] : []),
    ...rollbackStep(item, setting),
    ...reconnectSteps(item, setting),
  ],
  'with-host': (item, setting) => [
    'Put it back on the resource it hung on, which must be recreated too.',
    ...rollbackStep(item, setting),
  ],
  redeploy: (item, setting) => [
    ...rollbackStep(item, setting),
    ...(item.protection === 'flip' ? [protectionStep(item)] : []),
    `Remove it from the stack for now${alongWithOutputs(item)}.`,
    ...placeholderStep(setting),
    `Deploy the original template again, which creates it anew${emptyIfData(item).replace(/,$/, '')}. ${factsOf(item.resourceType).idIsNeverReissued ? 'It gets a new id' : 'Its id may change'}.`,
    ...readerSteps(item, setting),
  ],
  adopt: (item, setting) => [
    "Record it as the stack's own, and leave what differs from the template as a finding. It is not changed.",
    ...reconnectSteps(item, setting),
  ],
  forget: (item, setting) => [
    ...rollbackStep(item, setting),
    protectionStep(item),
    ...(item.facts.recoverable ? [STILL_BEING_DESTROYED] : []),
    [
      `Your next deploy removes ${item.logicalId}, or with --converge now Unwedge removes it${alongWithOutputs(item)}.`,
      ...placeholderStep(setting),
    ].join(' '),
    ...(readersOf(item).length > 0 && item.protection === 'flip' ? [UNPROVEN] : []),
  ],
  accept: () => [
    'Record the live values as an exception, with your name, a reason and an expiry. Nothing changes in AWS.',
    'A further change reopens the finding.',
  ],
  revert: () => ['Check that the live values are still these, save them, and patch just these paths back.'],
  'continue-rollback': wayOutSteps,
  'roll-back': wayOutSteps,
  leave: () => [LEAVE],
};

function wayOutSteps({ route, facts }: OperationItem): string[] {
  const { skip = [], retry = [], deletes = [] } = facts.wayOut ?? {};
  return [
    route === 'roll-back'
      ? 'Roll the stack back to its last stable state.'
      : `Continue the failed rollback, skipping ${skip.join(', ') || 'nothing'}.`,
    ...(retry.length > 0 ? [`If it fails again on ${retry.join(', ')}, continue once more and skip what failed.`] : []),
    `Its cleanup deletes ${deletes.length > 0 ? `${deletes.join(', ')}, which the failed update made` : 'nothing'}.`,
    ...(skip.length + retry.length > 0 ? [AFTER_SKIPPING] : []),
  ];
}

const CAUTIONS: Record<NonNullable<ItemFacts['caution']>, string> = {
  'older-backup':
    'This is not recommended: the backup is older than the resource that was deleted, so it holds the data of an earlier one of that name.',
  'other-trust':
    'This is not recommended: its trust policy differs from the template or could not be compared, so others may be able to assume it.',
};

function restoreStep({ id, takenAt, expiresAt, roleArn }: Backup): string {
  const deadline = expiresAt ? `, kept until ${expiresAt}` : '';
  const role = roleArn ? ` AWS Backup does that as ${roleArn}.` : '';
  return `Restore it under its old name from its backup of ${takenAt} (${id}${deadline}), which can take hours.${role} Then set what a restore leaves out, as the deployed template declares it.`;
}

const LEAVE = 'Not now. It stays a finding, and the other items go ahead.';

/** `planned` is the item in a plan that uses this verb. */
export function stepsOf(verb: Verb, planned: OperationItem | undefined, setting: Setting): string[] {
  if (verb === 'abort') return ['Decline the whole ticket. Nothing changes.'];
  if (!planned) return [LEAVE];
  const caution = isComingBack(planned) && planned.facts.caution;
  return [
    ...waitingStep(planned, setting),
    ...ROUTE_STEPS[planned.route](planned, setting),
    ...(caution ? [CAUTIONS[caution]] : []),
    ...(planned.route === 'leave' ? [] : stillStuckStep(setting)),
  ];
}

function waitingStep(item: OperationItem, { ticket }: Setting): string[] {
  const { waitsFor } = ticket.facts;
  if (!waitsFor || !isComingBack(item)) return [];
  return [
    `This waits for ${waitsFor.stackPath}: it updates that stack, which fails while ${someOf(waitsFor.logicalIds)} is deleted there. Repair that one first, or approve both in one command.`,
  ];
}

function stillStuckStep({ ticket }: Setting): string[] {
  const status = ticket.facts.leavesRootIn;
  if (!status) return [];
  return [
    `This does not free the stack, which stays in ${status}. That takes a second approval, or a command of your own: repair says which once this is done.`,
  ];
}

const emptyIfData = ({ resourceType }: OperationItem): string => (startsEmpty(resourceType) ? ', empty,' : '');

function rollbackStep(item: OperationItem, { ticket }: Setting): string[] {
  if (!ticket.facts.failedRollback) return [];
  const skip = isLeaving(item) ? skipList(ticket, [item]) : [];
  return [`Continue the failed rollback${skip.length > 0 ? `, skipping ${skip.join(', ')}` : ''}.`];
}

function reconnectSteps(item: OperationItem, setting: Setting): string[] {
  if (!item.readers) return [];
  return [
    'Update the stack twice, so that what reads its attributes gets the new ones.',
    ...readerSteps(item, setting),
  ];
}

function readerSteps(item: OperationItem, { ticket, onTicket }: Setting): string[] {
  const { readers = [], reachesParent } = consequencesOf(item) ?? {};
  const label = ({ stackPath, logicalId }: AffectedReader) =>
    stackPath === ticket.stackPath ? logicalId : `${stackPath}/${logicalId}`;
  const wordsFor = ({ resourceType, effect }: AffectedReader) =>
    isCustomResource(resourceType) ? 'invokes' : EFFECT_WORDS[effect];
  const effects = [
    ...groupBy(
      readers.filter((reader) => !onTicket?.has(label(reader))),
      wordsFor,
    ),
  ].map(([words, group]) => `${words} ${group.map(label).join(', ')}`);
  return [
    ...(reachesParent ? ['Update the root stack with the template that it has.'] : []),
    ...(effects.length > 0 ? [`That ${effects.join('; ')}.`, UNPROVEN] : []),
    ...staleStackSteps(item),
  ];
}

/** What is left to a person, on the ticket and in the result alike. */
export function staleStackSteps(item: OperationItem): string[] {
  const stacks = consequencesOf(item)?.staleStacks;
  if (!stacks) return [];
  return [
    `Deploy ${stacks.join(', ')} afterwards: a stack that reads the value from Parameter Store keeps the old one until its own next deploy.`,
  ];
}

function protectionStep(item: OperationItem): string {
  if (item.protection === 'journal-only') return 'It is retained already, so the policy needs no update.';
  if (item.protection !== 'flip') return 'Its removal can destroy no data, so it is given no Retain policy.';
  const pins = readersOf(item).length > 0 ? ', and write its last values in place of references to it' : '';
  return `Set DeletionPolicy: Retain${pins}, by a change set that is proved to do nothing else.`;
}

function alongWithOutputs(item: OperationItem): string {
  const outputs = outputsUsing([item]);
  if (outputs.length === 0) return '';
  return `, along with the stack's output${outputs.length > 1 ? 's' : ''} ${outputs.map((name) => `"${name}"`).join(', ')}`;
}

const placeholderStep = ({ isLastResource }: Setting): string[] =>
  isLastResource ? ['A stack cannot be empty, so Unwedge adds a placeholder that does nothing.'] : [];
