import { expect, it } from 'vitest';
import { expectSurvived } from '../../support/repair/crashes.ts';
import { consentFor, STACK, scenarioNamed } from '../../support/repair/scenarios.ts';
import { useDoor } from './doors.ts';
import { nestedRebuild } from './step-scenarios.ts';

/** One for each verb and route. To cover another, name its scenario here. */
const ENUMERATED = [
  'restore a key and recreate its alias',
  'recreate a function in a failed rollback',
  'forget, converging by a deploy',
  'forget the key and alias pair now',
  'recreate by a redeploy',
  'accept one change and revert another',
].map(scenarioNamed);

/** Its many writes to the store are enumerated in process. Set EVERY_WRITE=1 to have them here too. */
const NESTED = { name: 'rebuild in a nested stack', make: nestedRebuild };

const isWanted = (scenario, { name }) =>
  name.match(process.env.MISHAP ?? '') &&
  (scenario !== NESTED || process.env.EVERY_WRITE === '1' || !name.includes('store write'));

/**
 * Every mishap, from the record of a clean run. A death right after a write to the store leaves what a death right
 * before the next write does, so the store's writes need the one side only. `prepare` gives a check that it struck.
 */
function mishapsOf(door) {
  const died = () => expect(door.kills).toBe(1);
  const dropped = (sandbox, least) => () =>
    expect(sandbox.calls.filter(({ outcome }) => outcome === 'dropped').length).toBeGreaterThanOrEqual(least);
  const inStore = door.storeWrites().map((label, index) => ({
    name: `killed before store write ${index} (${label})`,
    prepare() {
      door.killBeforeStoreWrite(index);
      return died;
    },
  }));
  const calls = door.calls();
  const writes = calls.filter(({ write }) => write);
  const inAws = writes.flatMap(({ operation }, skip) => {
    const match = { when: door.isToAccount, write: true, skip, times: 1 };
    const killed = (side) => ({
      name: `killed ${side} write ${skip} (${operation})`,
      prepare({ faults }) {
        faults[side](match, door.kill);
        return died;
      },
    });
    const lost = {
      name: `reply lost to write ${skip} (${operation})`,
      prepare(sandbox) {
        sandbox.faults.loseReply(match);
        return dropped(sandbox, 1);
      },
    };
    const takenOver = {
      name: `taken over before write ${skip} (${operation})`,
      prepare: (sandbox) => takeOver(sandbox, door, skip, lastReadBefore(writes[skip], calls)),
    };
    return [killed('before'), killed('after'), lost, takenOver];
  });
  const everyReply = {
    name: 'the first reply to every call is lost',
    prepare(sandbox) {
      sandbox.faults.loseReply({ when: (call) => door.isOwn(call) && !call.isRetry });
      return dropped(sandbox, writes.length + 10);
    },
  };
  return [...inStore, ...inAws, everyReply];
}

/** The operation of the last read before a write, and how often it was called since the write before. */
function lastReadBefore(write, calls) {
  const before = calls.slice(0, calls.indexOf(write));
  const since = before.slice(before.findLastIndex((call) => call.write) + 1);
  const { operation } = since.at(-1);
  return { operation, skip: since.filter((call) => call.operation === operation).length - 1 };
}

/** The worker freezes on its last read before a write, and wakes once another has resumed and finished. */
function takeOver(sandbox, door, writesBefore, read) {
  let woke;
  const hasWritten = () => sandbox.calls.filter((call) => call.write && door.isToAccount(call)).length === writesBefore;
  sandbox.faults.after({ ...read, times: 1, when: (call) => door.isToAccount(call) && hasWritten() }, async () => {
    const wake = door.freeze();
    const [{ id }] = await door.observer.operations();
    await door.resume(id).finally(wake);
    woke = { at: sandbox.calls.length, journal: await door.observer.operation(id) };
  });
  return async () => {
    expect(sandbox.calls.slice(woke.at).filter((call) => call.write && door.isToAccount(call))).toEqual([]);
    expect(await door.observer.operation(woke.journal.id)).toEqual(woke.journal);
  };
}

async function survive(bench, given, mishap?) {
  const { sandbox, door, scenario } = await bench.wedge(given);
  const consent = await consentFor(door.observer, scenario);
  const check = mishap?.prepare(sandbox);
  const outcome = await door.consent(STACK, consent);
  const next = mishap ? undefined : mishapsOf(door);
  sandbox.faults.clear();
  await check?.();
  await expectSurvived(sandbox, door.observer, scenario, outcome?.operation ?? (await door.recover(STACK, consent)));
  return next;
}

export function enumerateMishaps(doorName) {
  const bench = useDoor(doorName, { withEvents: false });
  it.for([...ENUMERATED, NESTED])(
    `$name survives every mishap through the ${doorName}`,
    { timeout: 1_800_000 },
    async (scenario, { annotate }) => {
      const all = await survive(bench, scenario);
      const mishaps = all.filter((mishap) => isWanted(scenario, mishap));
      expect(mishaps).not.toEqual([]);
      await annotate(`${mishaps.length} of ${all.length} runs`);
      for (const mishap of mishaps) {
        await survive(bench, scenario, mishap).catch((error) => expect.soft(error, mishap.name).toBeUndefined());
      }
    },
  );
}
