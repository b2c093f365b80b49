import { progressOf } from '../core/model/operation.ts';
import { isWorking } from '../core/model/phases.ts';
import type { PhaseListener } from '../core/repair/report.ts';
import { commandFor, type View } from './render/view.ts';
import type { Terminal } from './terminal.ts';

/** Prints each step as it begins. The command to resume comes first, so that whoever is cut off already has it. */
export function phaseReporter(terminal: Terminal, view: View): PhaseListener {
  let announced: string | undefined;
  return (operation) => {
    const { id, stackPath, phase } = operation;
    if (!isWorking(phase)) return;
    if (id !== announced) {
      terminal.note(`Operation ${id} on ${stackPath} is under way.`);
      terminal.note(`If it is interrupted: ${commandFor(operation, view, 'resume', id)}`);
    }
    announced = id;
    terminal.note(`  ${progressOf(operation)}`);
    terminal.progress('Working');
  };
}
