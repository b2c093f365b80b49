import { randomBytes } from 'node:crypto';
import { signIn } from '../../adapters/aws/identity.ts';
import type { Limiter } from '../../adapters/aws/limiter.ts';
import { openRepairCloud } from '../../adapters/aws/repair-cloud.ts';
import { type Connection, createSession } from '../../adapters/aws/session.ts';
import { fileForensics } from '../../adapters/store/file-forensics.ts';
import { fileStore } from '../../adapters/store/file-store.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { Clock } from '../../core/model/ports/clock.ts';
import { cleanCommand, cleanUp, type Remains } from './clean-up.ts';
import { Lab } from './lab.ts';
import { type Results, runTrials } from './run-trials.ts';

const PREFIX = /^rehearsal-[0-9a-f]{12}$/;

export interface Setting {
  connection: Connection;
  clock: Clock;
  limiter: Limiter;
  /** A folder for the journal and the forensics. */
  home: string;
  /** Ends the trials, and never the clean-up. */
  signal: AbortSignal;
  say(line: string): void;
  ask(question: string): Promise<string>;
}

export type Rehearsal = Results & Remains & { prefix: string };

/** Calls nothing but GetCallerIdentity until the user has typed the account's id. */
async function enter({ connection, limiter, say, ask }: Setting, plan: string) {
  const { session, callerArn } = await signIn(connection, limiter);
  const { account, region } = session.place;
  for (const line of [`Account: ${account}`, `Region:  ${region}`, `Caller:  ${callerArn}`, '', plan]) say(line);
  const typed = await ask('Type the account id to go on: ');
  // The console shows an id in three groups.
  if (typed.trim().replaceAll('-', '') !== account) {
    throw new UnwedgeError('BadInput', 'That is not the account id. Nothing was changed.');
  }
  return { session, callerArn };
}

/** A clock and a limiter through which nothing waits, and no call to AWS begins, after an interruption. */
function interruptible({ clock, limiter, signal }: Setting): { clock: Clock; limiter: Limiter } {
  async function thenCheck(wait: Promise<unknown>): Promise<void> {
    await wait;
    signal.throwIfAborted();
  }
  return {
    clock: { now: clock.now, sleep: (milliseconds) => thenCheck(clock.sleep(signal.aborted ? 0 : milliseconds)) },
    limiter: { admit: (...call) => thenCheck(limiter.admit(...call)) },
  };
}

export async function rehearse(setting: Setting): Promise<Rehearsal> {
  const { home, signal, say } = setting;
  const prefix = `rehearsal-${randomBytes(6).toString('hex')}`;
  const plan = `This creates small stacks named ${prefix}-*, damages and repairs them, and deletes them. Use a scratch account.`;
  const { session, callerArn } = await enter(setting, plan);
  say(`Ctrl-C stops and cleans up. If this process is killed: ${cleanCommand(session, prefix)}`);

  const { clock, limiter } = interruptible(setting);
  const working = createSession(session.place, session.connection, limiter);
  const cloud = openRepairCloud(working);
  const product = { cloud, store: fileStore(home), forensics: fileForensics(home), clock, callerArn };
  const results = await runTrials({ lab: new Lab(working, clock, prefix), product, say }, signal);

  say('Cleaning up');
  return { prefix, ...results, ...(await cleanUp(session, setting.clock, prefix)) };
}

/** For a rehearsal that was killed, or that could not delete everything. */
export async function cleanUpAfter(prefix: string, setting: Setting): Promise<Remains> {
  if (!PREFIX.test(prefix)) throw new UnwedgeError('BadInput', '--clean takes the prefix that a rehearsal printed.');
  const { session } = await enter(setting, `This deletes the stacks of ${prefix}.`);
  return cleanUp(session, setting.clock, prefix);
}
