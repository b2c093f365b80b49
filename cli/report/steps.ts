import type { CureStep } from '../../core/model/cure.ts';
import { shellCommand } from '../../core/model/shell.ts';
import type { PageStep } from './data.ts';

function piecesOf(step: CureStep): PageStep[] {
  // Version 0.1.0 stored a command as text.
  if (typeof step === 'string') return [step.startsWith('$ ') ? { command: step.slice(2) } : step];
  const pieces: PageStep[] = [];
  for (const part of [step].flat()) {
    const last = pieces.at(-1);
    if (typeof part !== 'string') pieces.push({ command: shellCommand(...part.argv) });
    else if (typeof last === 'string') pieces[pieces.length - 1] = last + part;
    else pieces.push(part);
  }
  // What is left of the sentence around a command loses the marks that belonged to that command.
  return pieces.flatMap<PageStep>((piece, index) => {
    if (typeof piece !== 'string') return piece;
    const start = index > 0 ? piece.replace(/^`?[.,]?/, '') : piece;
    return (index < pieces.length - 1 ? start.replace(/`$/, '') : start).trim() || [];
  });
}

/** Each command becomes a piece of its own, also one that stood inside a sentence. */
export const pageSteps = (steps: CureStep[] | undefined): PageStep[] => (steps ?? []).flatMap(piecesOf);
