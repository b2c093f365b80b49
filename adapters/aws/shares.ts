import { CloudFormationClient, ListStacksCommand, StackStatus } from '@aws-sdk/client-cloudformation';
import type { QuotaLeases } from '../../core/hub/quota-leases.ts';
import { latestAnswers } from '../../core/model/latest-answer.ts';
import type { Place } from '../../core/model/place.ts';
import type { Clock } from '../../core/model/ports/clock.ts';
import { SHARE_BESIDE_DEPLOY, SHARE_WHILE_IDLE } from '../../core/model/quotas.ts';
import { isAwsError } from './errors.ts';
import { fixedShare, type Share } from './limiter.ts';
import { firstOf, pagedByNextToken } from './paging.ts';
import type { AwsSession } from './session.ts';

// A stack under review has only a change set, and can stay so for ever.
const StackStatusFilter = Object.values(StackStatus).filter(
  (status) => status.endsWith('_IN_PROGRESS') && status !== 'REVIEW_IN_PROGRESS',
);
const STARTS_DEPLOY = /^CloudFormation:(ExecuteChangeSet|ContinueUpdateRollback|(Create|Update|Delete|Rollback)Stack)$/;

const IDLE_LASTS_MS = 2000;
const PAUSE_AFTER_DEPLOY_MS = 5000;
const PAUSE_AFTER_TROUBLE_MS = 60_000;

async function hasStackInProgress(session: AwsSession): Promise<boolean> {
  const client = session.client(CloudFormationClient);
  // A later answer is of no use, and waiting for it would keep the CLI from ending.
  const abortSignal = AbortSignal.timeout(IDLE_LASTS_MS);
  const pages = pagedByNextToken((NextToken) =>
    client.send(new ListStacksCommand({ StackStatusFilter, NextToken }), { abortSignal }),
  );
  return (await firstOf(pages, (page) => page.StackSummaries?.[0])) !== undefined;
}

/** Half, and more of the rate while the place was seen idle a moment ago. It looks only when that would end a wait. */
function adaptiveShare(clock: Clock): Share {
  const idle = latestAnswers<boolean>(clock, IDLE_LASTS_MS);
  async function look(place: Place, session: AwsSession): Promise<boolean> {
    const isBusy = await hasStackInProgress(session).catch((error: unknown) => {
      if (!isAwsError(error, 'AbortError')) idle.pause(place, PAUSE_AFTER_TROUBLE_MS);
      return true;
    });
    if (isBusy) idle.pause(place, PAUSE_AFTER_DEPLOY_MS);
    return !isBusy;
  }
  return {
    // The burst stays at half, so that a deploy lives on the rest of it until it is noticed.
    of: ({ place, quota }) => ({
      rate: !quota.keepsHalf && idle.of(place) ? SHARE_WHILE_IDLE : SHARE_BESIDE_DEPLOY,
      burst: SHARE_BESIDE_DEPLOY,
    }),
    noteWait({ place, quota, session }) {
      if (!quota.keepsHalf && session?.place.region === place.region) idle.refresh(place, () => look(place, session));
    },
    noteDeparture({ place, quota }) {
      if (STARTS_DEPLOY.test(quota.name)) idle.pause(place, PAUSE_AFTER_DEPLOY_MS);
    },
    noteThrottle: (place) => idle.pause(place, PAUSE_AFTER_TROUBLE_MS),
  };
}

/** The share that the user chose, or else the one that adapts. */
export const shareOf = (chosen: number | undefined, clock: Clock): Share =>
  chosen === undefined ? adaptiveShare(clock) : fixedShare(chosen);

/** This process's part of a share that others in the account draw on too. */
export const dividedShare = (share: Share, leases: QuotaLeases): Share => ({
  ...share,
  of(call) {
    const { rate, burst } = share.of(call);
    leases.hold(call.place);
    const part = leases.partOf(call.place, call.quota);
    return { rate: rate * part.rate, burst: burst * part.burst };
  },
});
