import pMap from 'p-map';
import { isFailedRead } from './failed-read.ts';
import type { DeployEffect } from './foresee.ts';
import { missingExports } from './missing-exports.ts';
import type { Note } from './notes.ts';
import type { Outlook } from './outlook.ts';
import type { PreflightReport } from './report.ts';
import { takenExports } from './taken-exports.ts';
import { takenNames } from './taken-names.ts';
import { usedExports } from './used-exports.ts';

const STACKS_AT_ONCE = 8;

/** Where the stacks that a deploy updates or creates would run into what exists: taken names, and exports in use or missing. */
export async function clashesOf(creations: DeployEffect[], outlook: Outlook) {
  const unread: PreflightReport['unread'] = [];
  const all = [...outlook.effects.values(), ...creations];
  async function clashesIn(effect: DeployEffect): Promise<Note[]> {
    const ofExports = Promise.all([
      usedExports(effect, outlook),
      takenExports(effect, outlook),
      missingExports(effect, all, outlook),
    ]).catch((error: unknown) => {
      if (!isFailedRead(error)) throw error;
      unread.push({ stackPath: effect.path, explanation: error.message, cure: error.cure });
      return [];
    });
    const notes = (await Promise.all([takenNames(effect, outlook), ofExports])).flat(2);
    if (!effect.stage?.transforms?.hasMacro) return notes;
    return notes.map((note) => ({
      ...note,
      weight: 'warnings',
      explanation: `${note.explanation} A macro may change that.`,
    }));
  }
  const notes = await pMap(all, clashesIn, { concurrency: STACKS_AT_ONCE });
  return { notes: notes.flat(), unread };
}
