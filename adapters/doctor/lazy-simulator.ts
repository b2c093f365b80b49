import { digestOf } from '../../core/model/digest.ts';
import { memoized, once } from '../../core/model/once.ts';
import type { AccessQuestion, AccessSimulator } from '../../core/model/ports/access.ts';
import type { AwsSession } from '../aws/session.ts';

/** For tickets, whose items ask much the same. Most commands ask nothing, and need not load IAM's client. */
export function lazySimulator(session: AwsSession, callerArn: string): AccessSimulator {
  const simulator = once(async () => (await import('./simulator.ts')).awsSimulator(session, callerArn));
  return { simulate: memoized(async (question: AccessQuestion) => (await simulator()).simulate(question), digestOf) };
}
