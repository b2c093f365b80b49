import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { awsPropertyReader } from '../../adapters/cloudcontrol/property-reader.ts';
import { factsOf, S3_OBJECT_TYPE } from '../../core/catalog/facts.ts';
import { whyUnprobeable } from '../../core/catalog/unprobeable.ts';
import { AwsError } from '../../sandbox/aws-error.ts';
import { hasReadHandler } from '../../sandbox/cloudformation/types/read.ts';
import { canBeSoftDeleted } from '../../sandbox/services/deletion.ts';
import { listsOf } from '../../sandbox/services/model/api.ts';
import { kindOf } from '../../sandbox/services/model/kind.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { readDeclarations } from '../../scripts/generate/own-types.ts';
import { deleteOutOfBand, liveResource } from '../support/stacks.ts';
import { CASES, GOES_WITH, LISTED_WHILE_DELETING } from './cases.ts';
import { callsDuring, checkOne, FLEET, logicalIdOf, proberAt, resourcesFor, seed, sessionAt } from './stage.ts';

const probes = new Map((await readDeclarations()).map(({ type, probe }) => [type, probe]));

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
beforeEach(() => sandbox.reset());
afterAll(() => sandbox.close());

it('has a case for every probe', () => {
  const covered = [...Object.keys(CASES).map((name) => `AWS::${name}`), S3_OBJECT_TYPE];
  expect(covered.sort()).toEqual([...probes.keys()].sort());
});

/** Every read in this file runs under a role that holds the type's declared actions and nothing else. */
function proberFor(type, connection = {}) {
  const Statement = [{ Effect: 'Allow', Action: factsOf(type).actions, Resource: '*' }];
  const Policies = [{ PolicyName: 'probe', PolicyDocument: { Statement } }];
  const role = kindOf('AWS::IAM::Role').create(sandbox.world.region(), { Policies });
  return proberAt({
    ...sandbox.connection(),
    credentials: sandbox.roleCredentials(role.attributes.Arn),
    ...connection,
  });
}

// A nested stack's properties are never compared, and an address needs an allocation id that no template declares.
const NOT_READ_BY_CLOUD_CONTROL = ['CloudFormation::Stack', 'EC2::EIP'];

describe.each(Object.keys(CASES))('AWS::%s', (name) => {
  const type = `AWS::${name}`;
  const probe = probes.get(type);

  async function deployOne() {
    const stack = await seed(sandbox, resourcesFor(name));
    const remove = (options?) => deleteOutOfBand(sandbox, stack.name, logicalIdOf(GOES_WITH[name] ?? name), options);
    const declared = liveResource(sandbox, stack.name, logicalIdOf(name))?.properties;
    return { target: stack.targets[logicalIdOf(name)], declared, remove };
  }

  it('is present, also on a later page, and gone once deleted', async () => {
    const deployed = [];
    // The sandbox's pages hold three.
    for (let count = 0; count < (probe.list ? 5 : 2); count++) deployed.push(await deployOne());
    const prober = proberFor(type);
    const asRescanned = async ({ target }) =>
      probe.isListedByRevision ? { ...target, revision: (await checkOne(prober, target)).revision } : target;
    const targets = await Promise.all(deployed.map(asRescanned));
    expect(await checkOne(prober, targets.at(-1))).toMatchObject({ state: 'present' });

    const inBulk = await callsDuring(sandbox, () => prober.survey(FLEET).check(targets));
    expect(inBulk.result).toMatchObject(targets.map(() => ({ state: 'present' })));
    if (probe.list) expect(new Set(inBulk.operations)).toEqual(new Set([probe.list.call]));
    if (probe.list && !probe.parent) expect(inBulk.operations.length).toBeLessThan(targets.length);

    await deployed[0].remove();
    const [deleted, ...others] = await prober.survey(FLEET).check(targets);
    expect(deleted).toEqual({ state: 'gone', evidence: expect.stringContaining(probe.call) });
    expect(others).toMatchObject(others.map(() => ({ state: 'present' })));
    expect(sandbox.calls.filter((call) => call.write && call.operation !== 'DeleteStack')).toEqual([]);
  });

  it('is present when each list starts with an empty page', async () => {
    const { target } = await deployOne();
    listsOf(sandbox.world.region()).startEmpty = true;
    expect(await checkOne(proberFor(type), target)).toMatchObject({ state: 'present' });
  });

  if (!whyUnprobeable(type) && !NOT_READ_BY_CLOUD_CONTROL.includes(name)) {
    it('is found through Cloud Control', async () => {
      const { target, declared } = await deployOne();
      const read = awsPropertyReader(sessionAt(sandbox.connection())).survey();
      const { presence } = await read({ ...target, properties: declared });
      expect(presence).toMatchObject(hasReadHandler(type) ? { state: 'present' } : { state: 'not-read' });
    });
  }

  // For a minute a deleted queue answers exactly like a live one.
  if (canBeSoftDeleted(type) && name !== 'SQS::Queue') {
    it('is gone while its service still shows it', async () => {
      const { target, remove } = await deployOne();
      await remove({ soft: true });
      const prober = proberFor(type);
      const { reversal } = factsOf(type);
      const expected = { state: 'gone', ...(reversal && { reversal, recoverableUntil: expect.any(String) }) };
      expect(await checkOne(prober, target)).toMatchObject(expected);
      if (!LISTED_WHILE_DELETING.includes(name)) expect(await checkOne(prober, target, FLEET)).toMatchObject(expected);
    });
  }

  it('is unknown, though deleted, when the read is denied, throttled, times out or fails', async () => {
    const { target, remove } = await deployOne();
    await remove();
    const prober = proberFor(type);
    const faults = {
      denied: () => sandbox.faults.deny({}),
      throttled: () => sandbox.faults.throttle({}),
      ambiguous: () => sandbox.faults.fail({}, new AwsError('Surprise', 'hunter2 does not exist', { status: 500 })),
      'timed-out': () => sandbox.faults.hang({}),
    };
    for (const [cause, inject] of Object.entries(faults)) {
      const lift = inject();
      const reader = cause === 'timed-out' ? proberFor(type, { requestTimeoutMs: 10 }) : prober;
      const presence = await checkOne(reader, target, cause === 'denied' ? FLEET : undefined);
      expect(presence).toEqual({
        state: 'unknown',
        cause,
        evidence: expect.stringMatching(/^[\w ]+ failed with [\w.]+$/),
      });
      lift();
    }
  });

  it('is never gone for an identifier that is unresolved or malformed', async () => {
    const { target } = await deployOne();
    const withProperty = (key, value) => ({ ...target, properties: { ...target.properties, [key]: value } });
    const doubtful = [
      ...['', `${target.physicalId}?`, `${target.physicalId}\n`].map((physicalId) => ({ ...target, physicalId })),
      ...Object.keys(target.properties).flatMap((key) =>
        [null, '****', 'caf?', [null], [['x']]].map((value) => withProperty(key, value)),
      ),
    ];
    const presences = await proberFor(type).survey().check(doubtful);
    expect(doubtful.filter((_, index) => presences[index].state === 'gone')).toEqual([]);
  });
});
