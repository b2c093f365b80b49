import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { openApi } from '../../adapters/api/client.ts';
import type { Operation } from '../../core/model/operation.ts';
import type { Ticket } from '../../core/model/ticket.ts';
import { isApplied } from '../../core/repair/resume.ts';
import { DEFAULT_ACCOUNT } from '../../sandbox/world.ts';
import { REPAIR_KINDS, REPAIR_SIZES, type RepairKind, type RepairSize } from '../fleets/repairs.ts';
import { type Settings, timed } from '../model.ts';
import { type Aws, withAws } from '../stage.ts';
import { openCli } from './commands.ts';

// The hub does not watch it, so the two ways run side by side and share no quota.
const CLI_ACCOUNT = '222222222222';
const SIZES = Object.keys(REPAIR_SIZES) as RepairSize[];
const WITH_REVERT = { repair: { enabled: true, revert: true } };
// Were all to begin at once, their cold starts would wait for each other. The longest begin first.
const STAGGER_MS = 12_000;
const LONGEST = ['revert', 'rebuild-nested', 'restore-table', 'accept', 'recreate-blocked', 'rebuild'];
const REASON = 'It was meant';

/** One way to a repair. `consentTo` gets the stack's ticket, and gives the function that is timed. */
interface Way {
  account: string;
  consentTo(stack: RepairSize): Promise<() => Promise<() => Promise<Operation | undefined>>>;
}

/** From the start of `unwedge repair` to its exit, which includes its own scan. */
async function throughCli(aws: Aws, { verb, damage }: RepairKind): Promise<Way> {
  await aws.addBucket('templates', CLI_ACCOUNT);
  const { runWith } = await openCli(aws, CLI_ACCOUNT);
  const scope = damage === 'modified' ? ['--properties'] : [];
  const terms = ['--template-bucket', 'templates', ...(verb === 'accept' ? ['--reason', REASON] : [])];
  return {
    account: CLI_ACCOUNT,
    async consentTo(stack) {
      const { tickets } = await runWith(
        { UNWEDGE_QUOTA_SHARE: '100' },
        'repair',
        stack,
        ...scope,
        '--template-bucket',
        'templates',
      );
      const [{ items }]: [Ticket] = tickets;
      const consents = items.flatMap(({ consentName }) => ['--remediate', `${consentName}=${verb}`]);
      return async () => {
        const report = await runWith({}, 'repair', stack, ...scope, ...terms, ...consents);
        assert(report.operations?.[0], JSON.stringify([report.result, report.error, report.deferrals]));
        return async () => report.operations[0];
      };
    },
  };
}

/** From the consent's request to the end of the execution. The first one meets cold functions. */
async function throughMachine(aws: Aws, { verb, damage }: RepairKind): Promise<Way> {
  const client = await openApi((await aws.installService(WITH_REVERT)).url, await aws.connection());
  return {
    account: DEFAULT_ACCOUNT,
    async consentTo(stack) {
      await client('startScan', { body: { stacks: [stack], properties: damage === 'modified' } });
      await aws.settle();
      const [ticket] = (await client('listTickets', { query: { stack } })).items;
      assert(ticket, `${stack} has no ticket.`);
      const remediate = ticket.items.map(({ consentName }) => ({ name: consentName, verb }));
      const body = { remediate, reason: verb === 'accept' ? REASON : undefined };
      return async () => {
        const operation = await client('consent', { key: ticket.digest, body });
        assert('phase' in operation);
        await aws.repairMachineIdle();
        return () => client('getOperation', { key: operation.id });
      };
    },
  };
}

async function prepare(aws: Aws, kind: RepairKind, way: Way) {
  const repairs = new Map<RepairSize, Awaited<ReturnType<Way['consentTo']>>>();
  for (const size of SIZES) repairs.set(size, await way.consentTo(size));
  return async () => {
    const times: Record<string, object> = {};
    for (const [size, repair] of repairs) {
      await aws.startAwsTime(kind, size, way.account);
      const { result: read, seconds } = await timed(1, repair);
      const awsSeconds = await aws.stopAwsTime(way.account);
      const operation = await read();
      assert(operation && isApplied(operation), JSON.stringify([size, operation?.phase, operation?.deferral]));
      times[size] = { seconds, awsSeconds, vsAws: awsSeconds > 0 ? seconds / awsSeconds : null };
    }
    return times;
  };
}

/** Gives the function that resolves, for all its callers, once it has been called so many times. */
function meetingOf(count: number): () => Promise<void> {
  const waiting: (() => void)[] = [];
  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === count) for (const release of waiting) release();
    });
}

/** Each kind has a sandbox of its own, and none is timed until all are set up. Nothing here depends on the seed. */
export async function repairs({ kinds: only }: Settings & { kinds?: string[] }) {
  const kinds = Object.entries(REPAIR_KINDS).filter(([name]) => only?.includes(name) ?? true);
  // Once, and not by each process at the same time.
  await withAws((aws) => Promise.all([openCli(aws), aws.installService(WITH_REVERT)]));
  const allReady = meetingOf(kinds.length);
  const inOrder = [...new Set([...LONGEST, ...Object.keys(REPAIR_KINDS)])].filter(
    (name) => only?.includes(name) ?? true,
  );
  async function measure(aws: Aws, name: string, kind: RepairKind) {
    for (const account of [CLI_ACCOUNT, DEFAULT_ACCOUNT]) {
      for (const size of SIZES) await aws.wedge(kind, size, account);
    }
    const ways = [throughCli, throughMachine].map(async (open) => prepare(aws, kind, await open(aws, kind)));
    const runs = await Promise.all(ways);
    await aws.startModel(1);
    await aws.slowDown([CLI_ACCOUNT, DEFAULT_ACCOUNT]);
    await allReady();
    await setTimeout(inOrder.indexOf(name) * STAGGER_MS);
    const [cli, machine] = await Promise.all(runs.map((run) => run()));
    return { cli, machine, byOperation: (await aws.takeUsage()).byOperation };
  }
  const results = kinds.map(async ([name, kind]) => [name, await withAws((aws) => measure(aws, name, kind))]);
  return Object.fromEntries(await Promise.all(results));
}
