import { digestOf } from '../../model/digest.ts';
import { UnwedgeError } from '../../model/errors.ts';
import { groupBy } from '../../model/group-by.ts';
import type { AccessAnswer, AccessQuestion, AccessSimulator } from '../../model/ports/access.ts';

interface Simulation {
  /** By subject, then by action. */
  answers: Map<string, Map<string, AccessAnswer>>;
  /** Why IAM left some subjects unanswered. */
  refusal?: UnwedgeError;
}

export const subjectOf = ({ resource, context }: AccessQuestion): string => digestOf({ resource, context });

/** IAM's quota sets the time that this takes, so all the actions on one subject go into one call. */
export async function simulateAll(questions: AccessQuestion[], simulator: AccessSimulator): Promise<Simulation> {
  const simulation: Simulation = { answers: new Map() };

  async function ask([subject, alike]: [string, [AccessQuestion, ...AccessQuestion[]]]): Promise<void> {
    const actions = [...new Set(alike.flatMap((question) => question.actions))];
    try {
      simulation.answers.set(subject, await simulator.simulate({ ...alike[0], actions }));
    } catch (error) {
      if (!(error instanceof UnwedgeError)) throw error;
      simulation.refusal ??= error;
    }
  }

  const askable = questions.filter(({ actions }) => actions.length > 0);
  const [first, ...others] = groupBy(askable, subjectOf);
  // One goes ahead, so that a caller who may not simulate leaves one denial in CloudTrail, not twenty.
  if (first) await ask(first);
  if (!simulation.refusal) await Promise.all(others.map(ask));
  return simulation;
}
