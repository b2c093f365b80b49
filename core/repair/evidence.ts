import { defer, resumeCommand } from '../model/deferrals.ts';
import { idsOf, type Operation, type OperationItem } from '../model/operation.ts';
import { isAbsent, type Presence, type ProbeTarget } from '../model/ports/prober.ts';
import { isInProgress, lastChangedAt, type Stack } from '../model/stack.ts';
import { Halt, halt } from '../plans/halt.ts';
import { rootOf } from '../plans/tickets/situation.ts';
import { type DeployedStack, loadDeployed } from '../stacks/deployed.ts';
import { ROLLBACK_FAILED } from '../stacks/status.ts';
import type { Step } from './step.ts';

/** Kept in forensics because a target can hold resolved properties, and is needed after its resource has left. */
export const TARGETS_FILE = 'probe-targets.json';

export const STACK_FILE = 'stack.json';
export const PROCESSED_FILE = 'processed.template';

export const stateOf = (stack: Stack) => ({ status: stack.status, changedAt: lastChangedAt(stack) });

export const stackChanged = (step: Step): Halt =>
  halt(
    step.operation,
    'supersede',
    'stack-changed',
    'Someone else changed the stack after the consent. Their change stands.',
    step.operation.items.some(({ progress }) => progress === 'removed')
      ? 'Deploy your template to create the removed resources again. To see what is left:'
      : 'To see what is left to repair:',
  );

export const staleTicket = (operation: Operation, what: string): Halt =>
  halt(operation, 'end', 'stale-ticket', `${what} changed after the ticket was issued.`, 'Get a new ticket:');

export async function loadForensic(step: Step, name: string): Promise<string> {
  const text = await step.forensics.load(step.operation.id, name);
  if (text !== undefined) return text;
  throw halt(
    step.operation,
    'end',
    'forensics-missing',
    `The operation's ${name} is gone from the files that it saved.`,
  );
}

/** A nested stack stays in a cleanup status for as long as its root's rollback has failed, and nothing is running then. */
export const isAtWork = (stack: Pick<Stack, 'status'>, root: Pick<Stack, 'status'>): boolean =>
  isInProgress(stack.status) && !(root.status === ROLLBACK_FAILED && stack.status.endsWith('CLEANUP_IN_PROGRESS'));

/** The stack, provided that nothing is at work on it or on its root. */
export async function idleStack(step: Step): Promise<{ stack: Stack; root: Stack }> {
  const stack = await step.cloud.stacks.describeStack(step.operation.stackId);
  if (!stack || stack.status === 'DELETE_COMPLETE') throw stackChanged(step);
  const root = await rootOf(stack, step.cloud);
  // A read can lag behind one that was made earlier.
  const isStaleRead = lastChangedAt(stack) < (step.operation.expected?.changedAt ?? '');
  if (isStaleRead || isAtWork(stack, root) || isInProgress(root.status)) {
    throw halt(step.operation, 'retry', 'stack-busy', `${root.name} is being updated.`, 'When that has ended:');
  }
  return { stack, root };
}

/** The stack, provided that it is idle and exactly as the operation last left it. */
export async function unchangedStack(step: Step): Promise<{ stack: Stack; root: Stack }> {
  const found = await idleStack(step);
  const { expected } = step.operation;
  const { status, changedAt } = stateOf(found.stack);
  if (status !== expected?.status || changedAt !== expected.changedAt) throw stackChanged(step);
  return found;
}

/** The same with its template and resources. Until the operation updates it, those are still the ones that it saved. */
export async function loadUnchanged(step: Step): Promise<DeployedStack> {
  const { forensics, operation, cloud } = step;
  const saved = (name: string) => (operation.updatesBegun === 0 ? forensics.load(operation.id, name) : undefined);
  const [{ stack }, listing, templateText] = await Promise.all([
    unchangedStack(step),
    saved(STACK_FILE),
    saved(PROCESSED_FILE),
  ]);
  return loadDeployed(stack, cloud, { resources: listing && JSON.parse(listing).resources, templateText });
}

/** Asks the owning services about each item, singly and afresh. */
export async function probeItems(step: Step, items: readonly OperationItem[]): Promise<Map<string, Presence>> {
  if (items.length === 0) return new Map();
  const wanted = new Set(idsOf(items));
  const saved: [string, ProbeTarget][] = JSON.parse(await loadForensic(step, TARGETS_FILE));
  const targets = saved.filter(([logicalId]) => wanted.has(logicalId));
  const answers = await step.cloud.prober.survey().check(targets.map(([, target]) => ({ ...target, singly: true })));
  return new Map(targets.flatMap(([logicalId], index) => (answers[index] ? [[logicalId, answers[index]]] : [])));
}

/** The logical ids of the items that exist again. Halts if that cannot be told for one of them. */
export function whichAreBack(step: Step, items: readonly OperationItem[], answers: Map<string, Presence>): Set<string> {
  const back = idsOf(items).filter((id) => answers.get(id)?.state === 'present');
  const unknown = idsOf(items).filter((id) => !back.includes(id) && !isAbsent(answers.get(id)));
  if (unknown.length === 0) return new Set(back);
  const { operation } = step;
  const evidence = [...answers.values()].find((answer) => answer.state === 'unknown')?.evidence ?? 'it was not read';
  const explanation = `It cannot be proved that ${unknown.join(', ')} is still gone: ${evidence}.`;
  throw new Halt(
    'retry',
    defer(operation, 'absence-unproved', explanation, ['Once it can be checked:', resumeCommand(operation)]),
  );
}

export const resourceIsBack = (step: Step, logicalIds: Iterable<string>): Halt =>
  halt(
    step.operation,
    'supersede',
    'resource-is-back',
    `${[...logicalIds].join(', ')} exists again, and was left alone.`,
    'To see what is left to repair:',
  );

export async function proveAbsent(step: Step, items: readonly OperationItem[]): Promise<void> {
  const back = whichAreBack(step, items, await probeItems(step, items));
  if (back.size > 0) throw resourceIsBack(step, back);
}
