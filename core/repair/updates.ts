import { defer, preflightCommand, resumeCommand } from '../model/deferrals.ts';
import type { Operation, OperationItem } from '../model/operation.ts';
import { consequencesOf, idsOf, isLeaving, itemsToRemove, staysDeleted } from '../model/operation.ts';
import { someOf } from '../model/phrases.ts';
import { Halt } from '../plans/halt.ts';
import { isUnprotected, withProtection } from '../plans/protection.ts';
import {
  editsProcessed,
  flipText,
  itemsToFlip,
  keepingForget,
  needsRemoval,
  pinsThatStay,
  redeployText,
  removalText,
} from '../plans/texts.ts';
import { convergenceOf } from '../records/convergence.ts';
import { noteRecreation } from '../records/recreations.ts';
import { loadDeployed } from '../stacks/deployed.ts';
import { PLACEHOLDER_ID } from '../template/edit.ts';
import { parseTemplate } from '../template/parse.ts';
import type { ExpectedChange } from './change-review.ts';
import { readersTouched } from './change-review.ts';
import { idleStack, loadForensic, probeItems, proveAbsent, resourceIsBack, stateOf, whichAreBack } from './evidence.ts';
import { passGate } from './gate.ts';
import { loadPins, savePins } from './pins.ts';
import type { Step, StepResult } from './step.ts';
import { withItems } from './step.ts';
import { BASE_TEMPLATE, processedText } from './templates.ts';

const expecting = (logicalIds: string[], change: ExpectedChange): [string, ExpectedChange][] =>
  logicalIds.map((logicalId) => [logicalId, change]);

/** The items with their protection. Stops if one needs a Retain policy and cannot get it. */
export function protectOrHalt(operation: Operation, back: ReadonlySet<string>): OperationItem[] {
  const items = withProtection(operation, back);
  const exposed = items.filter(
    (one) => isUnprotected(one) || (one.protection === 'flipless' && back.has(one.logicalId)),
  );
  if (exposed.length === 0) return items;
  const dead = idsOf(items.filter(staysDeleted)).filter((id) => !back.has(id));
  const explanation = `${someOf(idsOf(exposed))} cannot be given a Retain policy, so a deploy that removes it deletes whatever has its name.`;
  const cure = [
    `Restore ${someOf(dead)} outside CloudFormation (for a key, cancel its deletion), and then:`,
    resumeCommand(operation),
    'Until then, check every deploy first:',
    preflightCommand(operation),
  ];
  throw new Halt('stop', defer(operation, 'unprotected-removal', explanation, cure)).after({ expectsRestore: true });
}

/** Those of the leaving items that a person has restored as asked. Halts if one is back unasked, or cannot be probed. */
async function restoredAsAsked(step: Step): Promise<Set<string>> {
  const leaving = step.operation.items.filter(isLeaving);
  const back = whichAreBack(step, leaving, await probeItems(step, leaving));
  const isUnasked = !step.operation.expectsRestore || idsOf(itemsToRemove(step.operation)).some((id) => back.has(id));
  if (back.size > 0 && isUnasked) throw resourceIsBack(step, back);
  return back;
}

async function withFreshPins(step: Step, items = step.operation.items): Promise<OperationItem[]> {
  return savePins(step, await loadDeployed((await idleStack(step)).stack, step.cloud), items);
}

/** The text that the next edit starts from, its pins, and the readers that a change set may list for them. */
async function startingPoint(step: Step, deployedText: string) {
  const { operation, cloud } = step;
  const pins = (await loadPins(step)) ?? [];
  const isProcessed = editsProcessed(operation, pins) && parseTemplate(deployedText).Transform !== undefined;
  const text = isProcessed
    ? await processedText(step, await cloud.stacks.getTemplate(operation.stackId, 'Processed'))
    : deployedText;
  return { text, pins, readers: readersTouched(operation, pins) };
}

export async function flip(step: Step): Promise<StepResult> {
  if (!step.operation.expected) await takeUpAgain(step);
  const isExposed = (item: OperationItem) => isLeaving(item) && !item.facts.retained && item.protection !== 'flipped';
  if (!step.operation.items.some(isExposed)) return 'done';
  if (!step.operation.update) {
    // Version 0.1 has left it open to a deploy, so Retain is due all the more if it has come back.
    if (step.operation.items.some(isUnprotected)) await step.record({ expectsRestore: true });
    const items = (await loadPins(step)) ? step.operation.items : await withFreshPins(step);
    await step.record({ items: protectOrHalt({ ...step.operation, items }, await restoredAsAsked(step)) });
  }
  const items = itemsToFlip(step.operation);
  if (items.length === 0) return 'done';
  const result = await passGate(step, {
    async draft(deployedText) {
      const { text, pins, readers } = await startingPoint(step, deployedText);
      return {
        text: flipText(step.operation, text, pins),
        expected: new Map(expecting(idsOf(items), 'flip')),
        readers,
      };
    },
    prove: async () => void protectOrHalt(step.operation, await restoredAsAsked(step)),
    applied: () => withItems(step.operation, items, { protection: 'flipped' }),
  });
  // An update that version 0.1 had under way protects only what needed no pin.
  return result === 'done' && step.operation.items.some(isUnprotected) ? 'again' : result;
}

/** An operation that was resting starts from the stack as other people's deploys have left it. */
async function takeUpAgain(step: Step): Promise<void> {
  const convergence = await convergenceOf(step.operation, step.cloud);
  if (convergence.state === 'undone') throw new Halt('supersede', convergence.deferral);
  const { items } = step.operation;
  if (convergence.state === 'converged')
    return step.record({ items: withItems(step.operation, items, { progress: 'done' }) });
  const { stack } = await idleStack(step);
  if (convergence.state === 'busy') return takeUpAgain(step);
  const gone = items.filter(({ logicalId }) => !convergence.remaining.includes(logicalId));
  const remaining = await withFreshPins(step, withItems(step.operation, gone, { progress: 'done' }));
  await step.record({ expected: stateOf(stack), items: remaining });
}

/** Takes resources out of the stack, and pins what still reads them or an attribute that has changed. */
export async function remove(step: Step): Promise<StepResult> {
  if (!needsRemoval(step.operation)) return 'done';
  const items = itemsToRemove(step.operation);
  const isRetained = ({ protection }: OperationItem) => protection === 'flipped' || protection === 'journal-only';
  const exposed = items.filter((item) => !isRetained(item));
  if (exposed.some(({ facts }) => facts.removalRisks !== 'nothing')) {
    throw new Error('The plan removes, without Retain, a resource that can hold data.');
  }
  return passGate(step, {
    async draft(deployedText) {
      const start = await startingPoint(step, deployedText);
      const { text, placeholder } = removalText(step.operation, start.text, start.pins);
      const expected = new Map([
        ...expecting(idsOf(items.filter(isRetained)), 'remove-retained'),
        ...expecting(idsOf(exposed), 'remove'),
        ...expecting(placeholder ? [placeholder] : [], 'add'),
      ]);
      return { text, expected, readers: start.readers };
    },
    prove: () => proveAbsent(step, items),
    applied: () =>
      step.operation.items.map((item) => {
        if (item.readers) return { ...item, readers: 'pinned' };
        if (!idsOf(items).includes(item.logicalId)) return item;
        return { ...item, progress: item.route === 'redeploy' ? 'removed' : 'done' };
      }),
  });
}

export const awaitsOriginal = ({ progress, readers }: OperationItem): boolean =>
  progress === 'removed' || readers === 'pinned';

/** Deploys the original text again. CloudFormation makes anew what was removed, and points its readers at it. */
export async function redeploy(step: Step): Promise<StepResult> {
  const items = step.operation.items.filter(awaitsOriginal);
  if (items.length === 0) return 'done';
  const removed = items.filter(({ progress }) => progress === 'removed');
  return passGate(step, {
    async draft(deployedText) {
      const { operation } = step;
      const pins = (await loadPins(step)) ?? [];
      const staying = pinsThatStay(operation, pins);
      const original = await loadForensic(step, BASE_TEMPLATE);
      const isProcessed = staying.length > 0 && parseTemplate(original).Transform !== undefined;
      const base = isProcessed ? await processedText(step, await loadForensic(step, 'processed.template')) : original;
      const text = keepingForget(operation, redeployText(operation, base), deployedText, staying);
      const declared = parseTemplate(text).Resources;
      const placeholders = Object.keys(parseTemplate(deployedText).Resources).filter(
        (id) => id.startsWith(PLACEHOLDER_ID) && !(id in declared),
      );
      const expected = new Map([...expecting(idsOf(removed), 'add'), ...expecting(placeholders, 'remove')]);
      return { text, expected, readers: readersTouched(operation, pins) };
    },
    // Some types are created by a put, which would overwrite what someone has made under the name since.
    prove: () => proveAbsent(step, removed),
    applied: () => withItems(step.operation, items, { progress: 'done', readers: undefined }),
  });
}

/** A parent learns of its child's new Outputs only in an update of the root. */
export const needsRootUpdate = ({ items }: Pick<Operation, 'items'>): boolean =>
  items.some((item) => consequencesOf(item)?.reachesParent);

/**
 * Updates the root with the template that it has. That fetches every child's template again, so it is first tried
 * before anything is changed: a change set shows whether each `TemplateURL` still holds the deployed text.
 */
export async function updateRoot(step: Step, { isTrial }: { isTrial: boolean }): Promise<StepResult> {
  // If it ends before the root is updated, only the journal can tell a scan so.
  if (isTrial) await noteRecreation(step.operation, step.store);
  const { rootStackId, items } = step.operation;
  return passGate(step, {
    rootStackId,
    isTrial,
    draft: async (text) => ({ text, expected: new Map(), readers: readersTouched(step.operation, []) }),
    prove: async () => {},
    applied: () => items,
  });
}
