import { isWorking, PHASES } from '../core/model/phases.ts';
import type { PhaseListener } from '../core/repair/report.ts';
import type { Terminal } from './terminal.ts';

/** Prints each working phase as it begins, so that whoever is cut off already has the id to resume with. */
export function phaseReporter(terminal: Terminal): PhaseListener {
  return ({ id, stackPath, phase }) => {
    if (!isWorking(phase)) return;
    terminal.note(`Operation ${id} on ${stackPath}: ${PHASES[phase].summary}`);
    terminal.progress(`If interrupted: unwedge resume ${id}`);
  };
}
