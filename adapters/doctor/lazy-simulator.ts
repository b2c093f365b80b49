import { digestOf } from '../../core/model/digest.ts';
import { once } from '../../core/model/once.ts';
import type { AccessSimulator } from '../../core/model/ports/access.ts';
import type { AwsSession } from '../aws/session.ts';

/** For tickets, whose items ask much the same. Most commands ask nothing, and need not load IAM's client. */
export function lazySimulator(session: AwsSession, callerArn: string): AccessSimulator {
  const simulator = once(async () => (await import('./simulator.ts')).awsSimulator(session, callerArn));
  const replies = new Map<string, ReturnType<AccessSimulator['simulate']>>();
  return {
    simulate(question) {
      const key = digestOf(question);
      const reply = replies.get(key) ?? simulator().then(({ simulate }) => simulate(question));
      replies.set(key, reply);
      return reply;
    },
  };
}
