import { progressOf } from '../core/model/operation.ts';
import { isWorking } from '../core/model/phases.ts';
import type { PhaseListener } from '../core/repair/report.ts';
import type { Terminal } from './terminal.ts';

/** Prints each working phase as it begins and a restore as it goes on, so that whoever is cut off already has the id to resume with. */
export function phaseReporter(terminal: Terminal): PhaseListener {
  return (operation) => {
    const { id, stackPath, phase } = operation;
    if (!isWorking(phase)) return;
    terminal.note(`Operation ${id} on ${stackPath}: ${progressOf(operation)}`);
    terminal.progress(`If interrupted: unwedge resume ${id}`);
  };
}
