import type { Behaviour } from './behaviours.ts';
import { type Bench, reasonOf, type Trial } from './trial.ts';
import { executions, previews } from './trials/change-sets.ts';
import { references, removal, rollback } from './trials/deleted-resources.ts';
import { environment } from './trials/environment.ts';
import { nested } from './trials/nested.ts';
import { pins } from './trials/pins.ts';
import { nestedRebuild, rebuild } from './trials/rebuilds.ts';
import { forget, recreate, restore } from './trials/repairs.ts';
import { services } from './trials/services.ts';
import { tableRestore } from './trials/table.ts';

export const TRIALS: Trial[] = [
  forget,
  restore,
  recreate,
  rebuild,
  nestedRebuild,
  tableRestore,
  previews,
  executions,
  references,
  removal,
  rollback,
  pins,
  nested,
  services,
  environment,
];

export type Observation = { answer: boolean } | { notObserved: string };

export interface Results {
  repairs: { name: string; failure?: string }[];
  observations: Partial<Record<Behaviour, Observation>>;
}

/** Never rejects, and returns only once no trial has a call under way. */
export async function runTrials(setting: Omit<Bench, 'observe'>, signal: AbortSignal): Promise<Results> {
  const observations: Results['observations'] = {};
  const why = (error: unknown) => (signal.aborted ? 'Interrupted.' : reasonOf(error));

  const observe: Bench['observe'] = async (behaviour, look) => {
    try {
      const answer = await look();
      observations[behaviour] = { answer };
      return answer;
    } catch (error) {
      observations[behaviour] = { notObserved: why(error) };
      return undefined;
    }
  };

  async function run(trial: Trial): Promise<Results['repairs']> {
    const failure = await trial.run({ ...setting, observe }).then(() => undefined, why);
    for (const behaviour of trial.observes) observations[behaviour] ??= { notObserved: failure ?? 'Not reached.' };
    setting.say(failure ? `Stopped: ${trial.name}. ${failure}` : `Done: ${trial.name}`);
    return trial.isRepair ? [{ name: trial.name, failure }] : [];
  }

  return { repairs: (await Promise.all(TRIALS.map(run))).flat(), observations };
}
