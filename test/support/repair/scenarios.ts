import { expect, onTestFinished } from 'vitest';
import { cloudFormationOf, deleteOutOfBand, deploy, liveResource, stackState, steer } from '../stacks.ts';
import * as t from './templates.ts';

export const STACK = 'App';

const functionStack = t.templateOf({ Role: t.role(), Function: t.lambdaFunction() });
const keyPair = t.templateOf({ Key: t.key({}, t.RETAIN), Alias: t.alias() });
const tableWithOutput = t.templateOf({ Table: t.table() }, { Outputs: { TableArn: { Value: t.arnOf('Table') } } });

/** The function is deleted and then changed by a deploy, whose rollback fails on it too. */
const failedRollback = {
  template: functionStack,
  deleted: ['Function'],
  thenDeploy: t.templateOf({ Role: t.role(), Function: t.lambdaFunction({ Timeout: 9 }) }),
  status: 'UPDATE_ROLLBACK_FAILED',
};

/**
 * Repairs that succeed. `deleted` are gone, `pending` await deletion and `modified` have these live properties;
 * the handlers of `failing` fail in these actions;
 * `verbs` is the consent by logical id; `phases`
 * is the operation's history after `capturing`; `writes` counts what AWS carries out, however often it is asked.
 */
export const SCENARIOS = [
  {
    name: 'forget, converging by a deploy',
    template: t.templateOf({ Table: t.table() }),
    deleted: ['Table'],
    verbs: { Table: 'forget' },
    phases: ['flipping', 'verifying', 'flip-applied'],
    writes: { ExecuteChangeSet: 1 },
  },
  {
    name: 'forget, journal-only',
    template: t.templateOf({ Bucket: t.bucket({}, t.RETAIN) }),
    deleted: ['Bucket'],
    verbs: { Bucket: 'forget' },
    phases: ['verifying', 'flip-applied'],
    writes: {},
  },
  {
    name: 'forget the key and alias pair, flipless',
    template: keyPair,
    pending: ['Key'],
    deleted: ['Alias'],
    verbs: { Key: 'forget', Alias: 'forget' },
    phases: ['flipping', 'verifying', 'flip-applied'],
    writes: {},
  },
  {
    name: 'forget the key and alias pair now',
    template: keyPair,
    pending: ['Key'],
    deleted: ['Alias'],
    verbs: { Key: 'forget', Alias: 'forget' },
    converge: 'now',
    phases: ['flipping', 'removing', 'verifying', 'completed'],
    writes: { ExecuteChangeSet: 1 },
  },
  {
    name: 'forget now, with an Output',
    template: tableWithOutput,
    deleted: ['Table'],
    verbs: { Table: 'forget' },
    converge: 'now',
    phases: ['flipping', 'removing', 'verifying', 'completed'],
    writes: { ExecuteChangeSet: 2 },
  },
  {
    name: "forget a stack's last resource now",
    template: { Resources: { Queue: t.queue() } },
    deleted: ['Queue'],
    verbs: { Queue: 'forget' },
    converge: 'now',
    phases: ['flipping', 'removing', 'verifying', 'completed'],
    writes: { ExecuteChangeSet: 2 },
  },
  {
    name: 'restore a key and recreate its alias',
    template: keyPair,
    pending: ['Key'],
    deleted: ['Alias'],
    verbs: { Key: 'restore', Alias: 'recreate' },
    phases: ['restoring', 'recreating', 'verifying', 'completed'],
    writes: { CancelKeyDeletion: 1, EnableKey: 1, CreateAlias: 1 },
  },
  {
    name: 'recreate a role and a function with what hung on them',
    template: t.templateOf({
      Function: t.lambdaFunction(),
      Permission: t.permission(),
      Policy: t.rolePolicy(),
      Role: t.role(),
    }),
    deleted: ['Function', 'Role'],
    verbs: { Function: 'recreate', Role: 'recreate', Permission: 'recreate', Policy: 'recreate' },
    phases: ['recreating', 'verifying', 'completed'],
    writes: { CreateRole: 1, PutRolePolicy: 1, UpdateAssumeRolePolicy: 1, CreateFunction: 1, AddPermission: 1 },
  },
  {
    name: 'recreate three types side by side',
    template: t.templateOf({ Parameter: t.parameter(), Queue: t.queue(), Topic: t.topic() }),
    deleted: ['Parameter', 'Queue', 'Topic'],
    verbs: { Parameter: 'recreate', Queue: 'recreate', Topic: 'recreate' },
    phases: ['recreating', 'verifying', 'completed'],
    writes: { PutParameter: 1, CreateQueue: 1, CreateTopic: 1 },
  },
  {
    name: 'recreate by a redeploy',
    template: t.templateOf({ Key: t.key() }, { Outputs: { KeyId: { Value: t.ref('Key') } } }),
    deleted: ['Key'],
    verbs: { Key: 'recreate' },
    phases: ['flipping', 'removing', 'redeploying', 'verifying', 'completed'],
    writes: { ExecuteChangeSet: 3 },
  },
  {
    name: 'mixed verbs',
    template: t.templateOf({ Secret: t.secret(), Queue: t.queue(), Table: t.table(), Key: t.key() }),
    pending: ['Secret'],
    deleted: ['Queue', 'Table', 'Key'],
    verbs: { Secret: 'restore', Queue: 'recreate', Table: 'forget', Key: 'recreate' },
    phases: ['restoring', 'recreating', 'flipping', 'removing', 'redeploying', 'verifying', 'flip-applied'],
    writes: { RestoreSecret: 1, CreateQueue: 1, ExecuteChangeSet: 3 },
  },
  {
    name: 'recreate a function in a failed rollback',
    ...failedRollback,
    verbs: { Function: 'recreate' },
    phases: ['recreating', 'continuing-rollback', 'verifying', 'completed'],
    writes: { CreateFunction: 1, ContinueUpdateRollback: 1 },
  },
  {
    name: 'forget a function in a failed rollback',
    ...failedRollback,
    verbs: { Function: 'forget' },
    phases: ['continuing-rollback', 'flipping', 'verifying', 'flip-applied'],
    writes: { ContinueUpdateRollback: 1, ExecuteChangeSet: 1 },
  },
  {
    name: 'revert a changed queue',
    template: t.templateOf({ Queue: t.queue({ VisibilityTimeout: 30 }) }),
    modified: { Queue: { VisibilityTimeout: 90 } },
    verbs: { Queue: 'revert' },
    phases: ['reverting', 'completed'],
    writes: { UpdateResource: 1 },
  },
  {
    name: 'accept one change and revert another',
    template: t.templateOf({ Queue: t.queue({ DelaySeconds: 5 }), Topic: t.topic({ DisplayName: 'orders' }) }),
    modified: { Queue: { DelaySeconds: 20 }, Topic: { DisplayName: 'by hand' } },
    verbs: { Queue: 'accept', Topic: 'revert' },
    reason: 'Slowed down for the migration',
    phases: ['accepting', 'reverting', 'completed'],
    writes: { UpdateResource: 1 },
  },
  {
    name: 'continue a stuck rollback, and skip what fails once more',
    ...failedRollback,
    deleted: [],
    failing: { Function: ['update', 'rollback'] },
    verbs: { [STACK]: 'continue-rollback' },
    phases: ['rolling-back', 'verifying', 'completed'],
    writes: { ContinueUpdateRollback: 2 },
  },
  {
    name: 'roll a failed update back',
    ...failedRollback,
    deleted: [],
    failing: { Function: ['update'] },
    options: { disableRollback: true },
    status: 'UPDATE_FAILED',
    verbs: { [STACK]: 'roll-back' },
    phases: ['rolling-back', 'verifying', 'completed'],
    writes: { RollbackStack: 1 },
  },
];

export const scenarioNamed = (name) => SCENARIOS.find((scenario) => scenario.name === name);

export function modifyOutOfBand(sandbox, logicalId, live, stackName = STACK) {
  const resource = liveResource(sandbox, stackName, logicalId);
  resource.properties = JSON.parse(JSON.stringify({ ...resource.properties, ...live }));
}

/** What a scan must be asked for, to see the scenario's findings. */
const scopeOf = ({ modified }) => (modified ? { properties: true } : {});

/** Deploys the stack and breaks it. Gives its physical ids, and leaves the sandbox's call log empty. */
export async function arrange(
  sandbox,
  { template, deleted = [], pending = [], modified = {}, failing = {}, thenDeploy, status, options },
) {
  const created = await deploy(sandbox, STACK, template, options);
  expect(created.failures).toEqual([]);
  for (const logicalId of deleted) await deleteOutOfBand(sandbox, STACK, logicalId);
  for (const logicalId of pending) await deleteOutOfBand(sandbox, STACK, logicalId, { soft: true });
  for (const [logicalId, live] of Object.entries(modified)) modifyOutOfBand(sandbox, logicalId, live);
  for (const [logicalId, actions] of Object.entries(failing)) {
    for (const action of actions)
      onTestFinished(steer(sandbox).fail({ logicalId, action, reason: 'Internal Failure' }));
  }
  if (thenDeploy) expect((await deploy(sandbox, STACK, thenDeploy, options)).status).toBe(status);
  // Past the age below which an absence is not confirmed, and past the minute for which SQS blocks a name.
  sandbox.world.clock.advance(61_000);
  sandbox.calls.length = 0;
  return created.physicalIds;
}

/** The scenario's consent, for the ticket that a scan gives now. */
export async function consentFor(driver, scenario) {
  const { verbs, reason, converge = 'deploy' } = scenario;
  const [ticket] = (await driver.scan(STACK, scopeOf(scenario))).tickets;
  const remediate = ticket.items.map(({ logicalId, consentName }) => ({ name: consentName, verb: verbs[logicalId] }));
  return { digest: ticket.digest, remediate, converge, reason };
}

const PREPARATORY = ['CreateChangeSet', 'DeleteChangeSet', 'AssumeRole'];

/** These take no token. The SDK sends one again when its reply is lost, and that changes nothing further. */
const SAME_RESULT_TWICE =
  /^(RestoreSecret|EnableKey|CreateQueue|CreateTopic|TagResource|UpdateTable|PutRolePolicy|UpdateAssumeRolePolicy)$/;

/** How often each write that changes a stack or a resource took effect. */
export function writesOf(sandbox) {
  const writes = {};
  const calls = sandbox.calls.filter(({ dataPlane, service }) => !dataPlane && service !== 'sfn');
  const tokens = new Set();
  for (const [index, { write, performed, service, operation, input }] of calls.entries()) {
    if (!write || !performed || PREPARATORY.includes(operation)) continue;
    // Cloud Control answers a repeated token with the first request's progress.
    if (service === 'cloudcontrol' && tokens.size === tokens.add(input.ClientToken).size) continue;
    if (operation === 'StartRestoreJob' && tokens.size === tokens.add(input.IdempotencyToken).size) continue;
    const before = calls.slice(0, index).findLast((call) => call.service === service);
    const isResent = before?.operation === operation && before.performed && before.outcome === 'dropped';
    if (!(isResent && SAME_RESULT_TWICE.test(operation))) writes[operation] = (writes[operation] ?? 0) + 1;
  }
  return writes;
}

/** Checks the end of a repair: each write done once, the next deploy succeeds, and then nothing is left to find. */
export async function expectRepaired(sandbox, driver, scenario, operation) {
  const { template, verbs, phases, writes } = scenario;
  expect({ phase: operation.phase, deferral: operation.deferral }).toEqual({ phase: phases.at(-1) });
  expect(writesOf(sandbox)).toEqual(writes);
  const forgotten = Object.keys(verbs).filter((logicalId) => verbs[logicalId] === 'forget');
  for (const logicalId of Object.keys(verbs).filter((id) => id !== STACK && !forgotten.includes(id))) {
    expect(liveResource(sandbox, STACK, logicalId), logicalId).toMatchObject({
      type: template.Resources[logicalId].Type,
    });
    expect(liveResource(sandbox, STACK, logicalId).softDeletion, logicalId).toBeUndefined();
  }
  for (const [logicalId, live] of Object.entries(scenario.modified ?? {})) {
    const expected = verbs[logicalId] === 'accept' ? live : template.Resources[logicalId].Properties;
    expect(liveResource(sandbox, STACK, logicalId).properties, logicalId).toMatchObject(expected);
  }
  const { physicalIds } = await stackState(sandbox, STACK);
  const stillTracked = forgotten.filter((logicalId) => logicalId in physicalIds);
  expect(stillTracked).toEqual(scenario.converge === 'now' ? [] : forgotten);

  expect(await deploy(sandbox, STACK, t.released(template, forgotten))).toMatchObject({ status: 'UPDATE_COMPLETE' });
  const { findings, tickets } = await driver.scan(STACK, scopeOf(scenario));
  expect(findings.filter(({ verdict }) => verdict !== 'recovered')).toEqual([]);
  expect(tickets).toEqual([]);
  expect((await driver.operation(operation.id)).phase).toBe('completed');
}

export const openFindings = async (driver) =>
  (await driver.scan(STACK)).findings
    .filter(({ verdict }) => verdict !== 'recovered')
    .map((one) => `${one.logicalId} ${one.verdict}`);

/** The items of the ticket that a scan gives now, by logical id. */
export const itemsOf = async (driver) =>
  Object.fromEntries((await driver.scan(STACK)).tickets[0].items.map((item) => [item.logicalId, item]));

export const deployedText = async (sandbox) =>
  (await cloudFormationOf(sandbox).getTemplate({ StackName: STACK, TemplateStage: 'Original' })).TemplateBody;
