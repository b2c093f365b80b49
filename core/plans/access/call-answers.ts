import type { AccessAnswer, AccessSimulator } from '../../model/ports/access.ts';
import type { OwnCall } from '../../stacks/own-calls.ts';
import { simulateAll, subjectOf } from './simulation.ts';

type Asked = Pick<OwnCall, 'actions' | 'arn'>;

/**
 * Whether the caller may make each call. One counts as denied only if each of its actions is, both on `*` and on its
 * own resource: a grant may name either. Most callers are settled by the first question.
 */
export async function answersOn<Call extends Asked>(calls: Call[], region: string, simulator: AccessSimulator) {
  const context = { 'aws:RequestedRegion': region };

  async function ask(questions: Asked[]) {
    const subjects = questions.flatMap(({ actions, arn }) => (arn ? [{ actions, resource: arn, context }] : []));
    const { answers } = await simulateAll(subjects, simulator);
    return ({ actions, arn }: Asked): AccessAnswer[] => {
      const given = arn ? answers.get(subjectOf({ actions, resource: arn, context })) : undefined;
      return actions.map((action) => given?.get(action) ?? 'unknown');
    };
  }

  const anywhere = ({ actions }: Asked) => ({ actions, arn: '*' });
  const onAny = await ask(calls.map(anywhere));
  const isRefused = (answers: AccessAnswer[]) => answers.every(isDenied);
  const onOwn = await ask(calls.filter((call) => isRefused(onAny(anywhere(call)))));

  function answerOn(call: Call): AccessAnswer {
    const answers = [...onAny(anywhere(call)), ...onOwn(call)];
    if (answers.includes('allowed')) return 'allowed';
    if (answers.length === 0 || !isRefused(answers)) return 'unknown';
    return onOwn(call).includes('not-granted') ? 'not-granted' : 'barred';
  }
  return new Map(calls.map((call) => [call, answerOn(call)]));
}

export const isDenied = (answer: AccessAnswer | undefined): boolean => answer === 'barred' || answer === 'not-granted';
