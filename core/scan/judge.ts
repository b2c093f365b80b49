import { factsOf } from '../catalog/facts.ts';
import { safeTextOf } from '../model/errors.ts';
import type { Doubt, Finding } from '../model/finding.ts';
import type { GapCause } from '../model/gap.ts';
import type { Clock } from '../model/ports/clock.ts';
import type { Presence } from '../model/ports/prober.ts';
import type { StackEvent } from '../model/stack.ts';
import type { InventoryResource, SeenIdentity } from '../records/inventory.ts';
import { isStackOwnEvent, lastOperation, wasMadeSince } from '../stacks/history.ts';
import { type Check, standingFinding } from './checks.ts';
import { evidenceOfReplacement, identityToRemember } from './ownership.ts';
import type { StackContents } from './read-stack.ts';

export type Verdicted = Pick<
  Finding,
  'verdict' | 'evidence' | 'doubt' | 'recoverableUntil' | 'reversal' | 'genericIdentifier'
>;

export type Outcome =
  | { kind: 'sound'; seen?: SeenIdentity }
  | ({ kind: 'finding' } & Verdicted)
  | { kind: 'gap'; cause: GapCause; detail?: string };

// Services are eventually consistent: for a while, a new resource can read as missing.
const MIN_AGE_MS = 120_000;

export const unconfirmed = (doubt: Doubt, evidence: string): Outcome => ({
  kind: 'finding',
  verdict: 'unconfirmed',
  doubt,
  evidence,
});

export async function judge(check: Check, presence: Presence, contents: StackContents, clock: Clock): Promise<Outcome> {
  const { resource } = check;
  if (!resource) return judgeDependency(check, presence);
  switch (presence.state) {
    case 'not-read':
      return { kind: 'gap', cause: presence.cause };
    case 'unknown':
      return unconfirmed(presence.cause, presence.evidence);
    case 'present':
      if (presence.partlyGone) return unconfirmed('partly-gone', presence.partlyGone);
      if (presence.renamedTo) return unconfirmed('renamed', `It exists under the name ${presence.renamedTo} now.`);
      try {
        const evidence = await evidenceOfReplacement(check, resource, presence, contents);
        if (evidence && presence.tagsUnread) {
          return unconfirmed('ambiguous', `${evidence} Its tags, which show if a repair made it, could not be read.`);
        }
        if (evidence) return { kind: 'finding', verdict: 'replaced', evidence };
        return { kind: 'sound', seen: identityToRemember(resource, presence) };
      } catch (error) {
        return { kind: 'gap', cause: 'events-unreadable', detail: safeTextOf(error) };
      }
    case 'not-found-generically': {
      const { genericIdentifier, evidence } = presence;
      if (presence.isDisputed) {
        return unconfirmed(
          resource.seen?.genericIdentifier === genericIdentifier ? 'ambiguous' : 'never-read',
          evidence,
        );
      }
      const readBefore = [resource.seen?.genericIdentifier, standingFinding(check)?.genericIdentifier];
      if (!presence.isVouched && !readBefore.includes(genericIdentifier)) return unconfirmed('never-read', evidence);
      return judgeAbsence(check, resource, { evidence, genericIdentifier }, contents, clock);
    }
    case 'gone': {
      const { evidence, recoverableUntil, reversal } = presence;
      return judgeAbsence(check, resource, { evidence, recoverableUntil, reversal }, contents, clock);
    }
  }
}

async function judgeAbsence(
  check: Check,
  resource: InventoryResource,
  proof: Omit<Verdicted, 'verdict'>,
  contents: StackContents,
  clock: Clock,
): Promise<Outcome> {
  const since = new Date(clock.now() - MIN_AGE_MS).toISOString();
  const wasConfirmed = standingFinding(check)?.verdict === 'confirmed';
  const mayBeNew = await wasMadeSince(contents.history, resource, since).catch(() => !wasConfirmed);
  if (mayBeNew) return unconfirmed('too-new', proof.evidence);
  if (!wasConfirmed && (await mayBeMisnamed(resource, contents).catch(() => true))) {
    return unconfirmed('half-applied', proof.evidence);
  }
  return { kind: 'finding', verdict: 'confirmed', ...proof };
}

function judgeDependency({ missing }: Check, presence: Presence): Outcome {
  switch (presence.state) {
    case 'present':
      return { kind: 'sound' };
    case 'gone': {
      const { evidence, recoverableUntil, reversal } = presence;
      return { kind: 'finding', verdict: 'dependency-missing', evidence, recoverableUntil, reversal };
    }
    case 'not-read':
      return { kind: 'gap', cause: presence.cause };
    default: {
      // Code often sits in a publisher's bucket, which no grant in this account can open.
      const isForeign =
        missing?.kind === 'rollback-code' && presence.state === 'unknown' && presence.cause === 'denied';
      return { kind: 'gap', cause: isForeign ? 'archive-unreadable' : 'dependency-unread', detail: presence.evidence };
    }
  }
}

const MAY_BE_HALF_APPLIED = ['UPDATE_FAILED', 'UPDATE_ROLLBACK_FAILED', 'UPDATE_ROLLBACK_COMPLETE'];

/** A rollback marks what it skips as complete, so a completion does not count beside a failure. */
function appliedAmong(events: StackEvent[]): Set<string> {
  const idsWith = (status: RegExp) => events.filter((event) => status.test(event.status)).map((one) => one.logicalId);
  const failed = new Set(idsWith(/^UPDATE_FAILED$/));
  return new Set(idsWith(/^(CREATE|UPDATE)_COMPLETE$/).filter((logicalId) => !failed.has(logicalId)));
}

/**
 * Whether the template may name this resource, or its parent, otherwise than it is named in its service. An update
 * that stopped has left the new template over resources that it never reached. A rollback that stopped, or skipped,
 * has left the old template over resources that it did not take back.
 */
async function mayBeMisnamed(
  resource: InventoryResource,
  { node: { stack }, inventory, history }: StackContents,
): Promise<boolean> {
  if (factsOf(resource.type).needs.length === 0 || !MAY_BE_HALF_APPLIED.includes(stack.status)) return false;
  const events = await lastOperation(history);
  if (stack.status === 'UPDATE_FAILED') return !appliedAmong(events).has(resource.logicalId);

  const turn = events.findIndex((event) => isStackOwnEvent(event) && event.status === 'UPDATE_ROLLBACK_IN_PROGRESS');
  if (turn < 0) return true;
  const updated = appliedAmong(events.slice(0, turn));
  const takenBack = appliedAmong(events.slice(turn));
  const identifiers = JSON.stringify(resource.properties ?? {});
  return inventory.resources
    .filter(({ logicalId }) => updated.has(logicalId) && !takenBack.has(logicalId))
    .some(
      ({ logicalId, physicalId }) =>
        logicalId === resource.logicalId || (physicalId && identifiers.includes(physicalId)),
    );
}
