import { beforeEach, describe, expect, it } from 'vitest';
import { announceStack } from '../../core/hub/announce.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { once } from '../../core/model/once.ts';
import { submitConsent } from '../../core/plans/consent/submit.ts';
import { clerkOn, remoteClerk, serveClerk } from '../../core/records/clerk.ts';
import { lockRecords } from '../../core/records/locks.ts';
import { operationRecords } from '../../core/records/operations.ts';
import { advance } from '../../core/repair/advance.ts';
import { abandonOperation } from '../../core/repair/control.ts';
import { scan } from '../../core/scan/scan.ts';
import { gapsOf, useAccount, verdictsOf } from '../detect/account.ts';
import * as r from '../detect/resources.ts';

const aws = useAccount();
let operation;
let store;

const journalled = () => operationRecords(store).get(operation.id);
const lock = () => lockRecords(store).get(operation.rootStackId);
const clerk = remoteClerk((request) => serveClerk(request, clerkOn(aws.ports)));
const readingJournalOnly =
  (write) =>
  (partition, ...rest) =>
    ['operations', 'locks'].includes(partition) ? Promise.reject(new Error('denied')) : write(partition, ...rest);
const scanAsService = (through = clerk) =>
  scan(
    {},
    {
      ...aws.ports,
      clerk: through,
      store: { ...store, put: readingJournalOnly(store.put), delete: readingJournalOnly(store.delete) },
    },
  );

async function workUntilItRests() {
  while ((await advance(operation.id, aws.ports)).next !== 'stop') await aws.sandbox.settle();
}

beforeEach(async () => {
  ({ store } = aws.ports);
  await aws.deploy('Shop', { Jobs: r.queue(), Alerts: r.topic() });
  const remediate = [{ name: await aws.remove('Shop', 'Jobs'), verb: 'forget' }];
  const [{ digest }] = (await aws.scan()).tickets;
  const consent = { digest, remediate, converge: 'deploy', approver: 'ana' };
  ({ operation } = await submitConsent(consent, { ...aws.ports, isApprover: () => true }));
});

describe("a scan's changes to the journal", () => {
  it('close an operation that a deploy has finished, and free its stack', async () => {
    await workUntilItRests();
    await aws.deploy('Shop', { Alerts: r.topic() });
    expect((await scanAsService()).closedOperations).toEqual([operation.id]);
    expect((await journalled()).value).toMatchObject({ phase: 'completed', items: [{ progress: 'done' }] });
    expect(await lock()).toBeUndefined();
  });

  it('are a gap in that one stack while the clerk fails, and the scan goes on', async () => {
    await workUntilItRests();
    await aws.deploy('Shop', { Alerts: r.topic() });
    await aws.deploy('Other', { Mail: r.queue() });
    await aws.remove('Other', 'Mail');
    const failing = () => Promise.reject(new UnwedgeError('Throttled', 'lambda:InvokeFunction was throttled.'));
    const report = await scanAsService(remoteClerk(failing));
    expect([verdictsOf(report), gapsOf(report)]).toEqual([['confirmed Other/Mail'], ['not-recorded Shop/Shop']]);
    expect((await scanAsService()).closedOperations).toEqual([operation.id]);
  });

  it('journal the consent that a crash left in its lock', async () => {
    await operationRecords(store).delete(operation.id);
    expect((await scanAsService()).strandedOperations).toEqual([operation.id]);
    expect((await journalled()).value).toEqual((await lock()).value);
  });

  it('neither add an operation, nor close or unlock one at work', async () => {
    const before = [await journalled(), await lock()];
    const madeUp = { ...operation, id: 'f'.repeat(16) };
    await serveClerk({ ...madeUp, action: 'journal' }, clerkOn(aws.ports));
    expect(await clerk.close({ id: operation.id, revision: before[0].revision, phase: 'completed' })).toBe(false);
    await clerk.release(operation.rootStackId);
    expect(await operationRecords(store).get(madeUp.id)).toBeUndefined();
    expect([await journalled(), await lock()]).toEqual(before);
  });

  it('neither set a resting operation to work, nor alter its consent, nor close it on an old reading', async () => {
    const { revision: old } = await journalled();
    await workUntilItRests();
    const { value, revision } = await journalled();
    const put = (change, expected = revision) => clerk.close({ ...value, ...change, revision: expected });
    await expect(put({ phase: 'removing', converge: 'now' })).rejects.toMatchObject({ name: 'BadInput' });
    expect(await put({ phase: 'completed' }, old)).toBe(false);
    await put({ phase: 'superseded', approvers: ['ben'], items: [] });
    expect((await journalled()).value).toMatchObject({ phase: 'superseded', approvers: ['ana'], items: value.items });
  });
});

it("keeps an operation on the record of announcements when a scan's announcement overtakes its own", async () => {
  const changes = [];
  const ports = { store, publisher: { publish: async (some) => void changes.push(...some) } };
  const overtake = once(() => announceStack(operation.stackId, {}, ports));
  await announceStack(operation.stackId, { operationId: operation.id }, { store, publisher: { publish: overtake } });

  await abandonOperation(operation.id, 'ana', aws.ports);
  await announceStack(operation.stackId, {}, ports);
  expect(changes.at(-1)).toMatchObject({ type: 'Operation Changed', phase: 'abandoned' });
});
