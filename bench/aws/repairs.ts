import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { HUB_NAMES } from '../../core/hub/names.ts';
import { NESTED_STACK } from '../../sandbox/cloudformation/model.ts';
import { stacksOf } from '../../sandbox/cloudformation/stacks.ts';
import { restoresOf } from '../../sandbox/services/dynamodb.ts';
import { graveOf } from '../../sandbox/services/model/graves.ts';
import { MINUTE } from '../../sandbox/services/model/values.ts';
import { deleteOutOfBand, deploy, liveResource, stackOf, steer, uploadTemplate } from '../../test/support/stacks.ts';
import { type RepairKind, type RepairSize, repairTemplate, STEP_MS, TABLE_RESTORE_MS } from '../fleets/repairs.ts';
import { CALL_MS, DEPLOY_STACK } from '../model.ts';
import { sandbox } from './sandbox.ts';

const TICK_MS = 10;
const UNDAMAGED_FOR_MS = 5_000;
const CHANGE = { DisplayName: 'Changed' };

/** The hub's own rights do not reach far enough to rebuild without one. */
async function serviceRoleFor(size: RepairSize, account: string): Promise<string | undefined> {
  const policy = (statement: object) => ({ Statement: [{ Effect: 'Allow', ...statement }] });
  const Properties = {
    AssumeRolePolicyDocument: policy({
      Action: 'sts:AssumeRole',
      Principal: { Service: 'cloudformation.amazonaws.com' },
    }),
    Policies: [{ PolicyName: 'all', PolicyDocument: policy({ Action: '*', Resource: '*' }) }],
  };
  const Resources = { Role: { Type: 'AWS::IAM::Role', Properties } };
  const Outputs = { Arn: { Value: { 'Fn::GetAtt': 'Role.Arn' } } };
  return (await deploy(sandbox, `role-of-${size}`, { Resources, Outputs }, { account })).outputs.Arn;
}

/** Deploys a stack named after its size, and damages it unseen. */
export async function wedge(kind: RepairKind, size: RepairSize, account: string): Promise<void> {
  const { damage, isNested } = kind;
  const where = { account, roleArn: await serviceRoleFor(size, account) };
  const { ids, template } = repairTemplate(kind, size);
  const parent = () => ({
    Resources: { Child: { Type: NESTED_STACK, Properties: { TemplateURL: uploadTemplate(sandbox, template, where) } } },
    Outputs: { First: { Value: { 'Fn::GetAtt': 'Child.Outputs.First' } } },
  });
  const { status, physicalIds } = await deploy(sandbox, size, isNested ? parent() : template, where);
  assert.equal(status, 'CREATE_COMPLETE');
  sandbox.world.clock.advance(UNDAMAGED_FOR_MS);

  if (damage === 'failed-rollback' || damage === 'failed-update') {
    const disableRollback = damage === 'failed-update';
    const actions = disableRollback ? (['update'] as const) : (['update', 'rollback'] as const);
    const fail = (logicalId: string) =>
      actions.map((action) => steer(sandbox).fail({ logicalId, action, reason: 'Internal Failure' }));
    const mends = ids.slice(-1).flatMap(fail);
    await deploy(sandbox, size, repairTemplate(kind, size, CHANGE).template, { ...where, disableRollback });
    for (const mend of mends) mend();
    return;
  }
  const stack = physicalIds.Child ?? size;
  for (const id of ids) {
    const live = liveResource(sandbox, stack, id, where);
    assert(live);
    const { type, physicalId, properties, attributes } = live;
    if (damage === 'modified') live.properties = { ...properties, ...CHANGE };
    else await deleteOutOfBand(sandbox, stack, id, { ...where, unrecorded: true, soft: damage === 'pending-deletion' });
    if (damage === 'namesake')
      sandbox.world.region(account).resources.add({ type, physicalId, properties, attributes });
  }
  // SQS blocks a name for so long.
  sandbox.world.clock.advance(MINUTE);
}

/** For each account, when the work ends whose end no status shows. */
const busyUntil = new Map<string, number>();

function keepBusy(account: string, milliseconds: number): void {
  busyUntil.set(account, Math.max(busyUntil.get(account) ?? 0, performance.now() + milliseconds));
}

/** From now on AWS's work takes the model's time, and a state machine waits as long as it says. */
export function slowDown(accounts: string[]): void {
  steer(sandbox).stepMs = STEP_MS;
  sandbox.runtime.setLongestWait(Number.POSITIVE_INFINITY);
  for (const account of accounts) restoresOf(sandbox.world.region(account)).takeMs = TABLE_RESTORE_MS;
  const durations: Record<string, number> = { UpdateResource: STEP_MS, RestoreTableFromBackup: TABLE_RESTORE_MS };
  // The rest are Unwedge's own: its sessions, journal, forensics, queues, events and executions.
  const overhead = ['sts', 's3', 'sfn', 'eventbridge'];
  sandbox.faults.after({ write: true }, ({ account, service, operation, dataPlane, performed }) => {
    if (performed && !dataPlane && !overhead.includes(service)) keepBusy(account, durations[operation] ?? CALL_MS);
  });
}

function isAtWork(account: string): boolean {
  const stacks = [...stacksOf(sandbox.world.region(account)).byName.values()].filter(
    ({ name }) => name !== DEPLOY_STACK,
  );
  const statuses = stacks.flatMap(({ status, changeSets }) => [status, ...[...changeSets].map((one) => one.status)]);
  return (
    performance.now() < (busyUntil.get(account) ?? 0) || statuses.some((one) => /_(IN_PROGRESS|PENDING)$/.test(one))
  );
}

const stopwatches = new Map<string, () => number>();

/** Starts to count the time in which AWS is doing anything that a repair in this account has asked for. */
export function startAwsTime({ damage }: RepairKind, size: RepairSize, account: string): void {
  if (damage === 'just-deleted') {
    const { region, resources } = stackOf(sandbox, size, { account });
    for (const { type, instance } of resources.values()) {
      graveOf(region, type, instance?.key ?? '')?.at.setTime(sandbox.world.clock.now().getTime());
    }
    keepBusy(account, MINUTE);
  }
  let [total, last] = [0, performance.now()];
  const timer = setInterval(() => {
    const now = performance.now();
    if (isAtWork(account)) total += now - last;
    last = now;
  }, TICK_MS);
  stopwatches.set(account, () => {
    clearInterval(timer);
    return total / 1000;
  });
}

export const stopAwsTime = (account: string): number => stopwatches.get(account)?.() ?? Number.NaN;

export async function repairMachineIdle(): Promise<void> {
  const isRunning = () =>
    sandbox.runtime.executions.some(
      ({ status, stateMachineArn }) => status === 'RUNNING' && stateMachineArn.endsWith(HUB_NAMES.repairMachine),
    );
  while (isRunning()) await setTimeout(TICK_MS);
}
