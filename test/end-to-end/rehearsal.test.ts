import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { allSwitches } from '../../sandbox/switches.ts';
import { DEFAULT_ACCOUNT } from '../../sandbox/world.ts';
import { ROOT } from '../../scripts/bundle.ts';
import { BEHAVIOURS, OUT_OF_REACH } from '../../scripts/rehearsal/behaviours.ts';
import { cleanUpAfter, rehearse } from '../../scripts/rehearsal/rehearse.ts';
import { rehearsalLines } from '../../scripts/rehearsal/report.ts';
import { TRIALS } from '../../scripts/rehearsal/run-trials.ts';
import { scratchFolder } from '../support/product.ts';
import { cloudFormationOf, deploy } from '../support/stacks.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ clockBehindMs: 0 });
});
afterAll(() => sandbox.close());

/** Trials run side by side, and one's sleep must not fall between another's deletion and its look just after. */
const isAboutToLook = () =>
  sandbox.calls.findLast(({ input }) => input?.QueueUrl?.includes('-forget-'))?.operation === 'DeleteQueue';

/** The rehearsal shares the sandbox's clock and moves it by sleeping, so the two-minute rule holds in full. */
function setting(more = {}) {
  const now = () => sandbox.world.clock.now().getTime();
  async function sleep(milliseconds) {
    const until = now() + milliseconds;
    do await setTimeout(5);
    while (isAboutToLook());
    sandbox.world.clock.advance(Math.max(0, until - now()));
  }
  return {
    connection: sandbox.connection(),
    clock: { now, sleep },
    limiter: { admit: async () => {} },
    home: scratchFolder(),
    signal: new AbortController().signal,
    say: () => {},
    ask: async () => DEFAULT_ACCOUNT,
    ...more,
  };
}

/** Every stack, and every resource of a type that the rehearsal has put in a template. */
async function whatIsLeft() {
  await sandbox.settle();
  const types = new Set(sandbox.calls.flatMap(({ input }) => input?.TemplateBody?.match(/AWS::\w+::\w+/g) ?? []));
  const resources = [...types].flatMap((type) => sandbox.world.region().resources.list(type));
  const { Stacks } = await cloudFormationOf(sandbox).describeStacks({});
  return [
    ...Stacks.map(({ StackName }) => StackName),
    ...resources.map(({ type, softDeletion }) => (softDeletion ? `${type} ${softDeletion.state}` : type)),
  ];
}

const PENDING_KEY = 'AWS::KMS::Key PendingDeletion';
const defaults = () => Object.fromEntries(allSwitches().map((one) => [one.name, one.default]));
const flipped = () => Object.fromEntries(allSwitches().map((one) => [one.name, !one.default]));

// Some answers hide others, so it takes several worlds to see each behaviour both ways.
const WORLDS = {
  'as it is by default': [defaults, []],
  'with every switch flipped': [flipped, ['policyDetailSaysNever']],
  'with every switch flipped but the one that a forget needs': [
    () => ({ ...flipped(), policyOnlyEditIsAChange: true }),
    [],
  ],
  'with references read only near a change': [
    () => ({
      ...defaults(),
      policyDetailSaysNever: false,
      everyAttributeIsRead: false,
      rollbackRetriesFunction: false,
    }),
    [],
  ],
  'with only attributes read': [() => ({ ...defaults(), refIsReadLive: false }), ['policyEditReadsReferences']],
};

describe('the rehearsal', () => {
  it.each(Object.entries(WORLDS))('repairs, observes and cleans up %s', async (_, [settings, hidden]) => {
    const switches = settings();
    sandbox.reset({ switches });
    const rehearsal = await rehearse(setting());

    // A forget sets Retain alone. Where CloudFormation overlooks that, the rehearsal must say so.
    const forgetFailure = switches.policyOnlyEditIsAChange ? undefined : expect.stringContaining('edit-not-seen');
    expect(rehearsal.repairs.map(({ failure }) => failure)).toEqual([forgetFailure, ...Array(5).fill(undefined)]);
    const truth = {
      ...switches,
      rollbackRetriesFunction: switches.rollbackRetriesFunction || switches.rollbackRetriesAnyType,
    };
    const expected = Object.keys(BEHAVIOURS).map((name) => [
      name,
      hidden.includes(name) ? { notObserved: expect.any(String) } : { answer: truth[name] },
    ]);
    expect(rehearsal.observations).toEqual(Object.fromEntries(expected));
    expect(rehearsal.leftBehind).toEqual([]);
    expect(await whatIsLeft()).toEqual([PENDING_KEY]);
    expect((await new DynamoDB(sandbox.connection()).listBackups({})).BackupSummaries).toEqual([]);
    expect(rehearsalLines(rehearsal).join('\n')).toMatch(/No stack of rehearsal-.* is left[\s\S]*KMS key .* 7 days/);
  });

  it('has a trial for every switch of the sandbox, but for eleven that it names as out of reach', () => {
    const tried = TRIALS.flatMap(({ observes }) => observes);
    expect([...tried, ...Object.keys(OUT_OF_REACH)].sort()).toEqual(Object.keys(defaults()).sort());
    expect(Object.keys(OUT_OF_REACH)).toHaveLength(11);
  });

  it('imports nothing of the sandbox', async () => {
    const { metafile } = await build({
      absWorkingDir: ROOT,
      entryPoints: ['scripts/rehearsal/main.ts'],
      ...{ bundle: true, packages: 'external', format: 'esm', write: false, metafile: true },
    });
    expect(Object.keys(metafile.inputs).filter((path) => /^(sandbox|test)\//.test(path))).toEqual([]);
  });

  it('reports a failure, says what it could not delete, and later deletes that and nothing else', async () => {
    sandbox.reset();
    sandbox.faults.deny({ operation: 'CreateChangeSet' });
    const lift = sandbox.faults.deny({
      operation: 'DeleteStack',
      when: ({ input }) => /-forget/.test(input.StackName),
    });
    const connection = { ...sandbox.connection(), profile: 'my scratch' };
    const { prefix, repairs, observations, leftBehind, retryCommand } = await rehearse(setting({ connection }));
    expect(retryCommand).toBe(`npm run rehearse -- --profile 'my scratch' --region us-east-1 --clean ${prefix}`);
    expect(repairs.filter(({ failure }) => !failure)).toEqual([]);
    expect(observations.refIsReadLive).toEqual({ notObserved: expect.stringContaining('AccessDenied') });
    expect(leftBehind).toEqual([expect.stringContaining(`${prefix}-forget`)]);

    lift();
    await deploy(sandbox, `${prefix}-namesake`, { Resources: { Topic: { Type: 'AWS::SNS::Topic' } } });
    expect((await cleanUpAfter(prefix, setting())).leftBehind).toEqual([]);
    expect((await whatIsLeft()).sort()).toEqual([PENDING_KEY, 'AWS::SNS::Topic', `${prefix}-namesake`]);
  });

  it.each(['', 'yes', '222222222222'])('only asks who it is when the answer is "%s"', async (answer) => {
    sandbox.reset();
    await expect(rehearse(setting({ ask: async () => answer }))).rejects.toThrow('Nothing was changed');
    expect(sandbox.calls.map(({ operation }) => operation)).toEqual(['GetCallerIdentity']);
  });

  it('cleans up after Ctrl-C, however often it is pressed', async () => {
    sandbox.reset();
    const env = { ...process.env, ...sandbox.env() };
    const child = spawn(process.execPath, ['--import', 'tsx', 'scripts/rehearsal/main.ts'], { cwd: ROOT, env });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    for (const operation of ['ScheduleKeyDeletion', 'DeleteStack']) {
      sandbox.faults.after({ operation }, () => void child.kill('SIGINT'));
    }
    child.stdin.write(`${DEFAULT_ACCOUNT}\n`);
    const [code] = await once(child, 'close');
    expect(output).toMatch(/Account: 111111111111\nRegion: +us-east-1[\s\S]*Interrupted[\s\S]*No stack of/);
    expect(code).toBe(1);
    expect(await whatIsLeft()).toEqual([PENDING_KEY]);
  });
});
