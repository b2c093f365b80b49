import type { Verb } from '../../core/model/verbs.ts';
import { repairStacks } from '../../core/repair/repair-stacks.ts';
import { scan } from '../../core/scan/scan.ts';
import type { LabStack, Template } from './lab.ts';
import { poll } from './poll.ts';
import { parameter } from './resources.ts';
import { type Bench, Inconclusive } from './trial.ts';

interface Repair {
  stack: LabStack;
  verb: Verb;
  physicalIds: string[];
  /** What the stack should hold afterwards. */
  template: Template;
  /** Throws unless the repair left the stack as it should, before the next deploy can hide that. */
  check?(): Promise<void>;
}

const RESCAN_AFTER_MS = 5_000;

/** Has Unwedge confirm the deletions and repair them. Then a scan must be clean, and a deploy must go through. */
export async function proveRepair({ lab, product, say }: Bench, repair: Repair) {
  const { stack, verb, physicalIds, template, check } = repair;
  const stacks = [stack.name];
  const verdicts = async () => (await scan({ stacks, tickets: false }, product)).findings;

  say(`${stack.name}: waiting for a scan to confirm the deletion, which takes a resource two minutes old`);
  await poll(lab.clock, `a scan of ${stack.name} to confirm the deletion`, async () => {
    const findings = (await verdicts()).filter(({ physicalId }) => physicalIds.includes(physicalId));
    const denied = findings.find(({ doubt }) => doubt === 'denied');
    if (denied) throw new Inconclusive(denied.evidence);
    if (findings.filter(({ verdict }) => verdict === 'confirmed').length === physicalIds.length) return true;
    await lab.clock.sleep(RESCAN_AFTER_MS);
    return undefined;
  });

  const { result, deferrals } = await repairStacks(
    {
      stacks,
      remediate: physicalIds.map((name) => ({ name, verb })),
      digests: [],
      converge: 'now',
      approver: product.callerArn,
      onPhase: ({ phase }) => say(`${stack.name}: ${phase}`),
    },
    product,
  );
  if (result !== 'drift-repair-applied') {
    throw new Inconclusive(`The repair ended as ${[result, ...deferrals.map(({ reason }) => reason)].join(', ')}.`);
  }
  const left = (await verdicts()).find(({ verdict }) => verdict !== 'recovered');
  if (left) throw new Inconclusive(`After the repair, ${left.logicalId} is still ${left.verdict}.`);
  await check?.();

  const { status } = await stack.update({ Resources: { ...template.Resources, Added: parameter('added') } });
  if (status !== 'UPDATE_COMPLETE') throw new Inconclusive(`The deploy after the repair ended in ${status}.`);
}
