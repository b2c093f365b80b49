import { expect } from 'vitest';
import { ConnectionDropped } from '../../../sandbox/faults.ts';
import { openProduct } from '../product.ts';
import { driverOn } from './driver.ts';
import { arrange, consentFor, expectRepaired, STACK } from './scenarios.ts';

class Killed extends Error {}

const MISHAPS = ['killed before', 'killed after', 'reply lost'];

/**
 * The ports of a process that meets the mishap at its write number `at`, counting those to the store, to forensics and
 * to AWS. Once it is dead, nothing that it still tries has any effect.
 */
function doomed(sandbox, ports, mishap, at) {
  const writes = [];
  let isDead = false;
  const begin = (label) => {
    const isChosen = writes.push(label) - 1 === at;
    if (isChosen && mishap === 'killed before') isDead = true;
    return isChosen;
  };
  const guarded =
    (label, write, retried) =>
    async (...args) => {
      const isChosen = !isDead && begin(`${label} ${args[label === 'forensics' ? 1 : 0]}`);
      if (isDead) throw new Killed();
      const result = await write(...args);
      if (isChosen && mishap === 'killed after') isDead = true;
      if (isDead) throw new Killed();
      // A client that loses a reply sends the request again, and a conditional write then fails on its own effect.
      return isChosen && retried ? write(...args) : result;
    };

  let chosenCall;
  const undo = [
    sandbox.faults.before({}, (call) => {
      if (!isDead && call.write && begin(`aws ${call.operation}`)) chosenCall = call;
      if (isDead) throw new ConnectionDropped();
    }),
    sandbox.faults.after({ when: (call) => call === chosenCall }, () => {
      isDead = mishap === 'killed after';
      throw new ConnectionDropped();
    }),
  ];
  const { store, forensics } = ports;
  return {
    writes,
    bury: () => undo.map((end) => end()),
    ports: {
      ...ports,
      store: { ...store, put: guarded('put', store.put, true), delete: guarded('delete', store.delete, true) },
      forensics: { ...forensics, save: guarded('forensics', forensics.save, true) },
    },
  };
}

/** Breaks the stack. A scenario that has to prepare the sandbox first is given as `{ make }`. */
export async function arrangeFully(sandbox, given, options = {}) {
  const scenario = given.make?.(sandbox) ?? given;
  const ids = await arrange(sandbox, { ...scenario, options: { ...options, ...scenario.options } });
  await scenario.afterwards?.();
  sandbox.calls.length = 0;
  return { scenario, ids };
}

/** However often it was cut off, the operation has passed through each of its phases, and ends as its scenario says. */
export async function expectSurvived(sandbox, driver, scenario, operation) {
  const passed = new Set(operation.history.map(({ phase }) => phase));
  expect([...passed].slice(0, scenario.phases.length + 1), operation.deferral?.explanation).toEqual([
    'capturing',
    ...scenario.phases,
  ]);
  await (scenario.expectEnd ?? expectRepaired)(sandbox, driver, scenario, operation);
  expect(await driver.operations()).toHaveLength(1);
}

/** Runs a scenario with one mishap, recovers as a person would, and checks the end state. Gives the writes it made. */
async function surviveMishap(sandbox, given, mishap, at) {
  sandbox.reset();
  const { scenario } = await arrangeFully(sandbox, given);
  // A dead process does not retry, so a kill need not wait for the SDK's backoff.
  const ports = await openProduct(sandbox, { connection: { maxAttempts: mishap === 'reply lost' ? 4 : 1 } });
  const driver = driverOn(ports);
  const consent = await consentFor(driver, scenario);
  const process = doomed(sandbox, ports, mishap, at);
  let operation = await driverOn(process.ports)
    .consent(STACK, consent)
    .catch((error) => {
      if (!(error instanceof Killed)) throw error;
    });
  process.bury();
  if (mishap === 'reply lost') expect(operation.phase).toBe(scenario.phases.at(-1));
  if (!operation) {
    await driver.scan(STACK);
    const [started] = await driver.operations();
    operation = started ? await driver.resume(started.id) : await driver.consent(STACK, consent);
  }
  await expectSurvived(sandbox, driver, scenario, operation);
  return process.writes;
}

/** Meets every write with each mishap that `isWanted`, in turn. Gives the number of runs. */
export async function surviveEveryMishap(sandbox, scenario, isWanted = (_label, _mishap) => true) {
  const writes = await surviveMishap(sandbox, scenario, 'reply lost', -1);
  let runs = 0;
  for (const [at, label] of writes.entries()) {
    for (const mishap of MISHAPS.filter((one) => isWanted(label, one))) {
      const name = `${mishap} at write ${at} (${label})`;
      if (!name.match(process.env.MISHAP ?? '')) continue;
      await surviveMishap(sandbox, scenario, mishap, at).catch((error) => expect.soft(error, name).toBeUndefined());
      runs++;
    }
  }
  return runs;
}
