import { setImmediate } from 'node:timers/promises';
import { gatewayOf } from '../../sandbox/gateway.ts';

const PATIENT_SLEEPS = 12;

/** A store and forensics in memory. `onPut` is told of each record that is stored. */
export function memoryDisk(onPut, partitions = new Map()) {
  const files = new Map();
  let revisions = 0;
  const itemsOf = (partition) => partitions.get(partition) ?? partitions.set(partition, new Map()).get(partition);
  const disk = {
    valuesOf: (partition) => [...itemsOf(partition).values()].map(({ body }) => JSON.parse(body).value),
    /** A copy of the store, on which something can be tried with no effect on this one. */
    fork: () => memoryDisk(() => {}, new Map([...partitions].map(([name, items]) => [name, new Map(items)]))),
    store: {
      get: async (partition, id) => itemsOf(partition).get(id),
      async put(partition, id, body, { expect } = {}) {
        if (expect !== undefined && (itemsOf(partition).get(id)?.revision ?? null) !== expect) return undefined;
        const revision = String(++revisions);
        itemsOf(partition).set(id, { id, body, revision });
        onPut(disk, partition, body);
        return revision;
      },
      async delete(partition, id, expect) {
        const current = itemsOf(partition).get(id);
        if (current && expect !== undefined && current.revision !== expect) return false;
        itemsOf(partition).delete(id);
        return true;
      },
      async list(partition, { prefix = '', after = '' } = {}) {
        const items = [...itemsOf(partition).values()].filter(({ id }) => id.startsWith(prefix) && id > after);
        return { items: items.sort((a, b) => (a.id < b.id ? -1 : 1)) };
      },
    },
    forensics: {
      save: async (operationId, name, text) => void files.set(`${operationId}/${name}`, text),
      load: async (operationId, name) => files.get(`${operationId}/${name}`),
      locate: (operationId) => `memory/${operationId}`,
    },
  };
  return disk;
}

/**
 * One run of the product. `onStep` is awaited before and after each call to AWS and each write to the disk, and the
 * whole process stands still meanwhile. `onCall` sees a call to AWS at the moment when it takes effect.
 */
export function startProcess({ sandbox, product, line, disk, dice, onStep, onCall }) {
  const { world } = sandbox;
  const gateway = gatewayOf(world);
  const { promise: death, resolve: die } = deferred();
  let standstill = Promise.resolve();
  let sleeps = 0;
  const process = {
    /** The length of the sandbox's call log when it last woke. */
    wokeAt: sandbox.calls.length,
    /** Calls that it has sent, and that are held up while it stands still. */
    held: new Set(),
    /** Never settles, so that nothing of the process runs again. */
    kill() {
      die({ killed: true });
      return new Promise(() => {});
    },
    run: (work) => Promise.race([work(process.ports), death]),
  };

  async function step(what, perform) {
    const pause = (side) => {
      standstill = standstill.then(() => onStep?.(process, { ...what, side }));
      return standstill;
    };
    process.held.add(what);
    await pause('before');
    process.held.delete(what);
    return perform().finally(() => pause('after'));
  }
  const onDisk =
    (write) =>
    (...args) =>
      step({}, () => {
        process.hasTouchedDisk = true;
        return write(...args);
      });

  line.gateway = {
    world,
    servicesSignedAs: (name) => gateway.servicesSignedAs(name),
    call: (request) =>
      step({ request }, () =>
        onCall(process, request, () => gateway.call({ ...request, caller: { ...request.caller, process } })),
      ),
  };
  const { account, name: region } = world.region();
  const session = { place: { partition: 'aws', account, region }, connection: {}, client: line.client };
  process.ports = {
    cloud: product.openRepairCloud(session, { allowIam: true }),
    store: { ...disk.store, put: onDisk(disk.store.put), delete: onDisk(disk.store.delete) },
    forensics: { ...disk.forensics, save: onDisk(disk.forensics.save) },
    clock: {
      now: () => world.clock.now().getTime(),
      async sleep(milliseconds) {
        // A repair that waits in vain gives up after up to 90 minutes, which must not take hundreds of steps.
        world.clock.advance(++sleeps > PATIENT_SLEEPS ? milliseconds * 40 : milliseconds);
        await (dice.chance(0.9) ? world.settle() : setImmediate());
        process.wokeAt = sandbox.calls.length;
      },
    },
  };
  return process;
}

function deferred() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
