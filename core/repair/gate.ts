import { cloudFormationCommand } from '../model/deferrals.ts';
import type { Operation, OperationItem } from '../model/operation.ts';
import { consequencesOf } from '../model/operation.ts';
import { isWorking } from '../model/phases.ts';
import type { ChangeSetRequest } from '../model/ports/stack-writer.ts';
import type { Stack } from '../model/stack.ts';
import { isStable } from '../model/stack.ts';
import type { Consequences } from '../model/ticket.ts';
import { operationOfToken } from '../model/tokens.ts';
import { Halt, halt } from '../plans/halt.ts';
import { readOperation } from '../records/operations.ts';
import { ROLLBACK_FAILED } from '../stacks/status.ts';
import { matchesDeployedText } from '../template/deployed-text.ts';
import { parseTemplate } from '../template/parse.ts';
import type { Draft, NestedRows } from './admission.ts';
import { isOutdated, reviewChangeSet } from './admission.ts';
import { loadForensic, unchangedStack } from './evidence.ts';
import { isPreparing, unstage } from './leftovers.ts';
import type { Step, StepResult } from './step.ts';
import { bucketFor, currentText } from './templates.ts';
import type { UpdateOutcome } from './update-tracking.ts';
import { journalledUpdate, outcomeOf } from './update-tracking.ts';

/** One template edit. The gate is the only way by which Unwedge updates a stack. */
export interface Edit {
  /** Set to update the root stack with the template that it has, in place of the operation's own stack. */
  rootStackId?: string;
  /** Makes and reviews the change set, and then deletes it. */
  isTrial?: boolean;
  draft(deployedText: string): Promise<Draft>;
  /** Halts unless what the update relies on, such as absence, holds right now. */
  prove(): Promise<void>;
  /** The items once the update has succeeded. */
  applied(): OperationItem[];
}

const STARTED = ['EXECUTE_IN_PROGRESS', 'EXECUTE_COMPLETE'];

const nestedRowsFile = (token: string): string => `${token}.nested.json`;

/** Takes the edit one step on. Where it stands is read from AWS each time, so any step can be repeated. */
export async function passGate(step: Step, edit: Edit): Promise<StepResult> {
  const { rootStackId } = edit;
  if (rootStackId && !step.operation.items.some((item) => consequencesOf(item)?.reachesParent)) return 'done';
  const stackId = rootStackId ?? step.operation.stackId;
  const update = await journalledUpdate(step, stackId);
  const outcome = await outcomeOf(step, update);
  if (outcome.state === 'running') return 'wait';
  if (outcome.state === 'ended') return judge(step, edit, update.token, outcome);

  const changeSet = await step.cloud.writer.describeChangeSet(stackId, update.token);
  const hasStarted = update.sent && STARTED.includes(changeSet?.executionStatus ?? '');
  if (hasStarted || (changeSet && isPreparing(changeSet.status))) return 'wait';
  try {
    const found = await unchangedStack(step);
    const stack = rootStackId ? found.root : found.stack;
    const deployedText = rootStackId ? step.cloud.stacks.getTemplate(stackId, 'Processed') : currentText(step);
    const draft = await edit.draft(await deployedText);
    await requireExportsUnused(step, stack, draft.text);
    if (!changeSet) return await create(step, stack, update.token, rootStackId ? undefined : draft.text);
    // An earlier version of Unwedge made its change set from another text.
    if (!rootStackId && draft.text !== (await loadForensic(step, `${update.token}.template`))) {
      await discardUpdate(step);
      return 'again';
    }
    const known = await knownNestedRows(step, update.token);
    if (known && isOutdated(known, changeSet, step)) {
      if (update.sent)
        throw halt(step.operation, 'stop', 'timed-out', 'The nested stacks need a new look.', 'To go on:');
      await discardUpdate(step);
      return 'wait';
    }
    const nestedRows = await reviewChangeSet(step, stack, changeSet, draft, known);
    if (edit.isTrial) {
      await discardUpdate(step);
      return 'done';
    }
    if (nestedRows) {
      await discardUpdate(step);
      await step.save(nestedRowsFile((await journalledUpdate(step, stackId)).token), nestedRows);
      return 'wait';
    }
    await step.record({ update: { ...update, sent: true } });
    await clearTheWay(step, stackId, update.token);
    await Promise.all([edit.prove(), unchangedStack(step)]);
    await step.fenceChange();
    await step.cloud.writer.executeChangeSet(stackId, update.token);
    return 'wait';
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    // An earlier attempt may have started the update after all, and be what made the stack look changed.
    if (update.sent && (await outcomeOf(step, update)).state !== 'not-seen') return 'wait';
    if (error.kind !== 'retry' && error.deferral.reason !== 'repairs-stopped') await discardUpdate(step);
    throw error;
  }
}

async function knownNestedRows({ forensics, operation }: Step, token: string): Promise<NestedRows | undefined> {
  const isFamily = operation.hasNestedStacks || operation.stackId !== operation.rootStackId;
  const text = isFamily && (await forensics.load(operation.id, nestedRowsFile(token)));
  return text ? JSON.parse(text) : undefined;
}

/** With no text, the stack keeps the template that it has. */
async function create(step: Step, stack: Stack, name: string, text: string | undefined): Promise<StepResult> {
  const { writer } = step.cloud;
  await clearTheWay(step, stack.id, name);
  const template = text === undefined ? undefined : await handOver(step, name, text);
  const hasNested = text === undefined || step.operation.hasNestedStacks === true;
  const includeNested = hasNested && !(await knownNestedRows(step, name));
  await step.fence();
  await writer.createChangeSet({ stack, name, template, includeNested });
  return 'wait';
}

async function handOver(step: Step, name: string, text: string): Promise<ChangeSetRequest['template']> {
  const bucket = await bucketFor(step, text);
  await step.save(`${name}.template`, text);
  if (!bucket) return { body: text };
  await step.fence();
  return { url: await step.cloud.writer.stageTemplate(bucket, name, text) };
}

/** CloudFormation notices an export in use only while it executes, and then rolls back. */
async function requireExportsUnused(step: Step, stack: Stack, text: string): Promise<void> {
  const exported = stack.outputs.filter(({ exportName }) => exportName);
  const kept = exported.length > 0 ? parseTemplate(text).Outputs : {};
  const dropped = new Set(step.operation.items.flatMap(({ facts }) => facts.usedBy.map(({ name }) => name)));
  for (const { key, exportName = '' } of exported) {
    const importers = key in kept || !dropped.has(key) ? [] : await step.cloud.stacks.listImporters(exportName);
    if (importers.length === 0) continue;
    const names = importers.join(', ');
    const cure = `Deploy ${names} without the import. Then:`;
    throw halt(step.operation, 'stop', 'imported-output', `${names} imports the Output ${key}.`, cure);
  }
}

/** Executing a change set deletes all others. So this deletes the store's own leftovers, and halts for anyone else's. */
async function clearTheWay(step: Step, stackId: string, ownName: string): Promise<void> {
  const { operation, cloud } = step;
  for (const { name, status, executionStatus } of await cloud.writer.listChangeSets(stackId)) {
    if (name === ownName || !(executionStatus === 'AVAILABLE' || isPreparing(status))) continue;
    if (!(await readOperation(operationOfToken(name) ?? '', step))) {
      throw halt(
        operation,
        'stop',
        'change-set-waiting',
        `The change set ${name} is waiting, and executing another would delete it.`,
        'Have its owner execute it, or delete it:',
        cloudFormationCommand({ stackId }, 'delete-change-set', '--change-set-name', name),
        'Then:',
      );
    }
    await step.fence();
    await cloud.writer.deleteChangeSet(stackId, name);
  }
}

/** Leaves nothing behind that someone could execute later. The next attempt gets a new token. */
async function discardUpdate(step: Step): Promise<void> {
  const { update } = step.operation;
  if (!update) return;
  const stackId = update.stackId ?? step.operation.stackId;
  const changeSet = await step.cloud.writer.describeChangeSet(stackId, update.token);
  if (changeSet && !changeSet.executionStatus.startsWith('EXECUTE_')) {
    await step.fence();
    await step.cloud.writer.deleteChangeSet(stackId, update.token);
  }
  await unstage(step, update.token);
  await step.record({ update: undefined });
}

/** Journalled with the end of the root's update, so that a crash right after it cannot lead to a second one. */
function withParentReached(item: OperationItem): OperationItem {
  const reached = (consequences?: Consequences) => consequences && { ...consequences, reachesParent: false };
  const { ofNewId, ofNewAttributes } = item.facts;
  return { ...item, facts: { ...item.facts, ofNewId: reached(ofNewId), ofNewAttributes: reached(ofNewAttributes) } };
}

async function judge(
  step: Step,
  edit: Edit,
  token: string,
  { status, left }: Extract<UpdateOutcome, { state: 'ended' }>,
): Promise<StepResult> {
  const { operation, forensics, cloud } = step;
  await unstage(step, token);
  const ended: Partial<Operation> = { update: undefined, expected: left ?? operation.expected };
  const cure = `Read the events in ${token}.events.json under ${forensics.locate(operation.id)}, and clear the cause. Then:`;
  if (status !== 'UPDATE_COMPLETE') {
    const explanation = `The update failed and ended in ${status}.`;
    const canRecover = status === ROLLBACK_FAILED && left !== undefined;
    const failure = halt(
      operation,
      isStable(status) || canRecover ? 'stop' : 'end',
      'update-rolled-back',
      explanation,
      cure,
    );
    if (!canRecover || !isWorking(operation.phase)) throw failure.after(ended);
    const deferral = {
      ...failure.deferral,
      explanation: 'The update failed. The stack was rolled back, and takes a deploy.',
    };
    const recovery = { stackId: edit.rootStackId ?? operation.stackId, phase: operation.phase, deferral };
    throw new Halt('recover', deferral).after({ ...ended, recovery });
  }
  if (edit.rootStackId) {
    await step.record({ ...ended, items: edit.applied().map(withParentReached) });
    return 'done';
  }
  const trustedTemplate = `${token}.template`;
  if (left) {
    const deployedText = await cloud.stacks.getTemplate(operation.stackId, 'Original');
    if (!matchesDeployedText(await loadForensic(step, trustedTemplate), deployedText)) {
      throw halt(operation, 'retry', 'not-applied', 'The update completed, but the stack has another template.', cure);
    }
  }
  await step.record({ ...ended, trustedTemplate, items: edit.applied() });
  return 'done';
}
