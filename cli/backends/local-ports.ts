import { homedir } from 'node:os';
import { join } from 'node:path';
import { signIn } from '../../adapters/aws/identity.ts';
import { createLimiter } from '../../adapters/aws/limiter.ts';
import { openRepairCloud } from '../../adapters/aws/repair-cloud.ts';
import { shareOf } from '../../adapters/aws/shares.ts';
import { lazySimulator } from '../../adapters/doctor/lazy-simulator.ts';
import { fileForensics } from '../../adapters/store/file-forensics.ts';
import { fileStore } from '../../adapters/store/file-store.ts';
import { systemClock } from '../../adapters/system-clock.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { once } from '../../core/model/once.ts';
import type { BackendOptions } from './backend.ts';

export const home = () => process.env.UNWEDGE_HOME || join(homedir(), '.unwedge');

export const localStore = () => fileStore(home());

function chosenShare(): number | undefined {
  if (!process.env.UNWEDGE_QUOTA_SHARE) return undefined;
  const share = Number(process.env.UNWEDGE_QUOTA_SHARE);
  if (share > 0 && Number.isFinite(share)) return share;
  throw new UnwedgeError('BadInput', 'UNWEDGE_QUOTA_SHARE must be a number above 0, such as 0.5.');
}

// One for all regions of a run, since they share the quotas of IAM and the other global services.
const limiter = once(async () => createLimiter(systemClock, shareOf(chosenShare(), systemClock)));

/** Everything that a use case needs, under the user's own credentials. */
export async function openLocalPorts({ region, profile, account, templateBucket }: BackendOptions) {
  const { session, callerArn } = await signIn({ region, profile }, await limiter());
  if (account !== undefined && account !== session.place.account) {
    throw new UnwedgeError('BadInput', `These credentials are for account ${session.place.account}, not ${account}.`);
  }
  return {
    cloud: openRepairCloud(session, { allowIam: true, templateBucket, simulator: lazySimulator(session, callerArn) }),
    store: localStore(),
    forensics: fileForensics(home()),
    clock: systemClock,
    session,
    callerArn,
  };
}

export type LocalPorts = Awaited<ReturnType<typeof openLocalPorts>>;
