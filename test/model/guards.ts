import {
  CALM,
  CURES,
  FORGETS,
  forgetsReadData,
  hasDiskAndTable,
  isPlain,
  losesOnly,
  losesVaultsKey,
  outputReads,
  rebuildsGroup,
  struckBy,
} from './aimed.ts';

const meets =
  (kind, when = (_mishap) => true) =>
  (plan) =>
    plan.mishaps.some((mishap) => mishap.kind === kind && when(mishap));
/** These take further writes once they are created. */
const losesConfigured = ({ deleted }) => deleted.some((id) => ['Logs', 'Bucket'].includes(id));
const hasTrap = (trap) => (plan) => plan.trap === trap && plan.valueMoves;
const FIXED_PIN = ["return { because: 'fixed-at-creation' };", ''];

/**
 * Guards of the product, each as the edit that takes it out of whichever file holds its text. `suits` picks the cases
 * in which it can matter, and `aimed` sets parts of them by hand. A second line of defence names the edit that takes
 * out the one that it stands `behind`.
 */
export const GUARDS = [
  {
    promise: 1,
    name: 'a secret is described, never read',
    file: 'adapters/probes/secrets-manager.ts',
    edit: [/\bDescribeSecretCommand\b/g, 'GetSecretValueCommand'],
    suits: (plan) => plan.deleted.includes('Secret'),
  },
  {
    promise: 2,
    name: 'a failed probe confirms nothing',
    edit: ['unconfirmed(presence.cause, presence.evidence)', "{ kind: 'finding', verdict: 'confirmed', evidence: '' }"],
    suits: (plan) => plan.scanFault,
  },
  {
    promise: 3,
    name: 'a failed probe is reported',
    edit: ['unconfirmed(presence.cause, presence.evidence)', "{ kind: 'sound' }"],
    suits: (plan) => plan.scanFault,
  },
  {
    promise: 4,
    name: 'every name needs a verdict of accepted',
    edit: ['isComplete: verdicts.every(', 'isComplete: verdicts.some('],
    suits: (plan) => plan.wrongConsent === 'surplus',
  },
  {
    promise: 4,
    name: 'only an approver consents',
    edit: ['!ports.isApprover(consent.approver)', 'false'],
    suits: (plan) => plan.wrongConsent === 'stranger',
  },
  {
    promise: 5,
    name: "the change set's rows are held against the plan",
    edit: ['const found = departures(', 'const found = [] ?? departures('],
    suits: (plan) => hasTrap('macro')(plan) && !plan.parent,
    aimed: FORGETS,
  },
  {
    promise: 5,
    name: 'an SSM value that moved stops the update',
    edit: ['(moved.length > 0) throw movedValueHalt', '(false) throw movedValueHalt'],
    suits: ({ trap, parent }) => trap === 'ssm-reference' && !parent,
    aimed: {
      ...FORGETS,
      ...struckBy('move value', { phases: 1 }),
      valueMoves: false,
      switches: { changeSetShowsMovedSsmReference: false },
    },
  },
  {
    promise: 5,
    name: 'a template that may have lost characters is not sent back',
    edit: ['if (doubts.length > 0) throw', 'if (false) throw'],
    suits: ({ trap, parent }) => trap === 'non-ascii' && !parent,
    aimed: { ...FORGETS, switches: { changeSetHidesLostCharacters: true } },
  },
  {
    promise: 6,
    name: 'absence is proved again before the execution',
    edit: ['edit.prove()', 'undefined'],
    suits: (plan) => isPlain(plan) && losesOnly(plan, 'Topic'),
    aimed: { ...FORGETS, ...struckBy('come back', { writes: 2, side: 'before' }), converge: 'now' },
  },
  {
    promise: 6,
    name: "a resource without the operation's tag is left alone",
    edit: ['tags[OPERATION_TAG] !== operationId', 'false'],
    suits: losesConfigured,
    aimed: { ...CURES, ...struckBy('come back', { phases: 2 }) },
  },
  {
    promise: 6,
    name: 'a recoverable secret is removed only under Retain',
    edit: ["'what-is-recoverable';", "'nothing';"],
    suits: (plan) => isPlain(plan) && losesOnly(plan, 'Secret') && outputReads(plan, 'Secret'),
    aimed: { ...FORGETS, soft: ['Secret'] },
  },
  {
    promise: 6,
    name: 'the pre-flight blocks the removal of what has come back',
    edit: [/'blockers',(?=\s+(isBack \? )?'removal-destroys-data')/g, "'warnings',"],
    suits: (plan) => isPlain(plan) && losesOnly(plan, 'Logs') && !plan.template.Outputs,
    aimed: { ...FORGETS, afterwards: 'release' },
  },
  {
    promise: 6,
    name: 'what can hold data gets Retain, even if that takes pinning',
    edit: ["? 'nothing' : 'what-comes-back'", "? 'nothing' : 'nothing'"],
    suits: forgetsReadData,
    aimed: { ...FORGETS, afterwards: 'come back' },
  },
  {
    promise: 6,
    name: 'what a new id would replace is traced',
    edit: ['if (HOLD_NO_DATA.test(resourceType)) return undefined;', 'return undefined;'],
    suits: losesVaultsKey,
    aimed: CURES,
  },
  {
    promise: 5,
    name: 'the gate refuses to replace what holds data',
    edit: ['factsOf(row.type).holdsData || ', ''],
    behind: FIXED_PIN,
    suits: hasDiskAndTable,
    aimed: { ...FORGETS, deleted: ['Key', 'Table'] },
  },
  {
    promise: 7,
    name: 'a worker is fenced before each write',
    edit: ['await fence();', ''],
    suits: (plan) => losesOnly(plan, 'Logs'),
    // Only a takeover at the very last read before a write needs the fence, and few random cases have one.
    aimed: { ...CURES, ...struckBy('takeover', { writes: 1, steps: 1 }) },
  },
  {
    promise: 7,
    name: 'an update is journalled as sent before it is sent',
    edit: [/await step.record\([^;]*sent: true[^;]*;(?=\s*await clearTheWay)/, ''],
    suits: isPlain,
    aimed: { ...FORGETS, ...struckBy('crash', { writes: 1, steps: 99 }) },
  },
  {
    promise: 8,
    name: "another's change set stops the update",
    edit: [/await clearTheWay\([^)]*\);/g, ''],
    suits: isPlain,
    aimed: { ...FORGETS, ...struckBy('waiting change set', { writes: 0 }) },
  },
  {
    promise: 8,
    name: "another machine's marker defers the repair",
    edit: ['await markerDeferrals(', '[] ?? markerDeferrals('],
    suits: isPlain,
    aimed: { ...FORGETS, afterwards: 'another machine' },
  },
  {
    promise: 8,
    name: 'an open operation holds its lock',
    file: 'core/records/locks.ts',
    edit: [/!isClosed\(\w+\.phase\)/g, 'false'],
    suits: meets('rival consent'),
  },
  {
    promise: 9,
    name: "AWS's error text stays in the adapter",
    edit: ['failed (${code})', 'failed (${cause.message})'],
    suits: (plan) => plan.mishaps.some(({ kind, times }) => kind === 'fail' && times > 2),
  },
  {
    promise: 4,
    name: 'the incident is part of the digest',
    file: 'tickets/digest.ts',
    edit: ['facts.lastIncident, failedRollback', 'failedRollback'],
    suits: (plan) => losesOnly(plan, 'Logs'),
    aimed: { ...CURES, afterwards: 'second incident' },
  },
  {
    promise: 10,
    name: 'references are pinned, so that Retain can be set',
    edit: ['writeValues(text, pins)', '{ text }'],
    suits: forgetsReadData,
    aimed: FORGETS,
  },
  {
    promise: 10,
    name: "a data holder's fixed property is never pinned",
    edit: FIXED_PIN,
    suits: hasDiskAndTable,
    aimed: { ...FORGETS, deleted: ['Key', 'Table'] },
  },
  {
    promise: 10,
    name: 'a verb that no plan can run is withheld',
    edit: ['problem && !planned', 'false'],
    suits: (plan) => losesOnly(plan, 'Key') && plan.template.Resources.Disk,
    aimed: CALM,
  },
  {
    promise: 10,
    name: 'an SSM value that has moved is known before the ticket',
    edit: ['situation.movedReaders.length > 0', 'false'],
    suits: (plan) => hasTrap('ssm-reference')(plan) && !plan.parent,
    aimed: FORGETS,
  },
  {
    promise: 11,
    name: 'the last phase verifies',
    edit: [/(?<=verifying: \{\s+isNeeded: \(operation\) =>)/, ' false &&'],
    suits: (plan) => isPlain(plan) && plan.template.Resources.Logs && plan.template.Resources.Group,
    aimed: { ...CURES, deleted: ['Logs', 'Group'], ...struckBy('delete again', { writes: 4 }) },
  },
  {
    promise: 11,
    name: 'an unfinished repair is a finding',
    edit: [/(?<=await )withUnfinished\(/, '((assessment) => assessment)('],
    suits: rebuildsGroup,
    aimed: { ...CURES, failingUpdate: { number: 2 }, whenStopped: 'abandon' },
  },
  {
    promise: 11,
    name: "an own update's failed rollback is continued",
    edit: ['const canRecover = ', 'const canRecover = false && '],
    suits: rebuildsGroup,
    aimed: { ...CURES, failingUpdate: { number: 2, rollbackToo: true } },
  },
];
