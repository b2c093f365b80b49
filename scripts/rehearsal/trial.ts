import { classifyAwsError } from '../../adapters/aws/errors.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { RepairPorts } from '../../core/repair/ports.ts';
import type { Behaviour } from './behaviours.ts';
import type { Lab } from './lab.ts';

/** Why a step proved nothing. Its text is the rehearsal's own. */
export class Inconclusive extends Error {}

/** Never AWS's own error text, so that a report can be shared. */
export function reasonOf(error: unknown): string {
  if (error instanceof Inconclusive || error instanceof UnwedgeError) return error.message;
  return `A call failed with ${classifyAwsError(error).code}.`;
}

export interface Bench {
  lab: Lab;
  product: RepairPorts & { callerArn: string };
  say(line: string): void;
  /** Records the answer. If `look` fails, the behaviour is not observed and the trial goes on. */
  observe(behaviour: Behaviour, look: () => boolean | Promise<boolean>): Promise<boolean | undefined>;
}

/** A few steps on stacks of its own. Trials run side by side. */
export interface Trial {
  name: string;
  /** Whether it proves a repair, so that its failure fails the rehearsal. */
  isRepair?: boolean;
  observes: Behaviour[];
  run(bench: Bench): Promise<void>;
}
