import { randomUUID } from 'node:crypto';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { ResourceStatus, StackEvent, StackStatus } from '@aws-sdk/client-cloudformation';
import type { World } from '../../world.ts';
import { cloudFormationControls } from '../controls.ts';
import type { Job } from '../handlers/handler.ts';
import { type Desired, NESTED_STACK, type Operation, type Stack } from '../model.ts';
import { asShown } from '../template/values.ts';

/** Runs `work` in the background. Its first status is set before this returns. */
export function startOperation(
  stack: Stack,
  facts: Pick<Operation, 'type' | 'token' | 'actor' | 'changeSetId' | 'quiet'>,
  work: (operation: Operation) => Promise<unknown>,
): Operation {
  const { world } = stack.region;
  let stopTracking = () => {};
  const track = () => world.track(new Promise<void>((resolve) => (stopTracking = resolve)));
  const operation: Operation = {
    ...facts,
    id: randomUUID(),
    async pauseUntil(released) {
      stopTracking();
      await Promise.race([released, new Promise<void>((resolve) => (operation.wake = resolve))]);
      track();
    },
  };
  if (facts.token) stack.usedTokens.add(facts.token);
  track();
  stack.idle = work(operation).then(
    () => stopTracking(),
    (error) => {
      world.track(Promise.reject(error));
      stopTracking();
    },
  );
  return operation;
}

export function takeAStep(world: World): Promise<void> {
  const { stepMs } = cloudFormationControls(world);
  return stepMs > 0 ? setTimeout(stepMs, undefined, { signal: world.signal }) : setImmediate();
}

export function announceStack(stack: Stack, operation: Operation | undefined, status: StackStatus, reason?: string) {
  Object.assign(stack, { status, reason, lastOperation: operation });
  const subject = { LogicalResourceId: stack.name, PhysicalResourceId: stack.id, ResourceType: NESTED_STACK };
  addEvent(stack, operation, { ...subject, ResourceStatus: status as ResourceStatus, ResourceStatusReason: reason });
  if (!operation?.quiet) emit(stack, operation, 'Stack', status, reason);
}

export async function setStackStatus(stack: Stack, operation: Operation, status: StackStatus, reason?: string) {
  announceStack(stack, operation, status, reason);
  if (operation.quiet || !status.endsWith('_IN_PROGRESS')) return;
  await pauseIfHeld(stack, operation, undefined, status);
  await takeAStep(stack.region.world);
}

/** An event's `ResourceProperties`: references are resolved, and dynamic references are not. */
export function shownProperties({ declared, blueprint }: Desired): object {
  return Object(asShown(declared.Properties, blueprint.secrets));
}

export async function setResourceStatus(job: Job, status: ResourceStatus, reason?: string): Promise<void> {
  const { stack, operation, record } = job;
  const { logicalId, type, instance } = record;
  const physicalId = instance?.physicalId ?? '';
  // A seeded fleet is large, so each of its resources keeps its properties once.
  const isBare = job.isCleanup || (operation.quiet && status !== 'CREATE_COMPLETE');
  const properties = isBare ? undefined : (job.properties ?? (instance && shownProperties(instance)));
  Object.assign(record, { status, reason, updatedAt: stack.region.world.clock.now() });
  addEvent(stack, operation, {
    LogicalResourceId: logicalId,
    PhysicalResourceId: physicalId,
    ResourceType: type,
    ResourceStatus: status,
    ResourceStatusReason: reason,
    ResourceProperties: JSON.stringify(properties),
  });
  if (operation.quiet) return;
  const subject = { 'logical-resource-id': logicalId, 'physical-resource-id': physicalId, 'resource-type': type };
  emit(stack, operation, 'Resource', status, reason, subject);
  await pauseIfHeld(stack, operation, logicalId, status);
}

export function emitStackEvent({ region, id }: Stack, detailType: string, detail: object): void {
  region.world.events.emit({
    account: region.account,
    region: region.name,
    source: 'aws.cloudformation',
    detailType,
    resources: [id],
    detail: { 'stack-id': id, ...detail },
  });
}

async function pauseIfHeld(stack: Stack, operation: Operation, logicalId: string | undefined, status: string) {
  const hold = cloudFormationControls(stack.region.world).takeHold(stack, logicalId, status);
  if (!hold) return;
  hold.onReached();
  await operation.pauseUntil(hold.released);
}

export function addEvent(stack: Stack, operation: Operation | undefined, event: Partial<StackEvent>): void {
  stack.events.push({
    StackId: stack.id,
    StackName: stack.name,
    EventId: randomUUID(),
    Timestamp: stack.region.world.clock.now(),
    OperationId: operation?.id,
    ClientRequestToken: operation?.token,
    ...event,
  });
}

function emit(stack: Stack, operation: Operation | undefined, kind: string, status: string, reason = '', subject = {}) {
  emitStackEvent(stack, `CloudFormation ${kind} Status Change`, {
    ...subject,
    'status-details': { status, 'status-reason': reason },
    'client-request-token': operation?.token ?? '',
  });
}
