import { Lambda } from '@aws-sdk/client-lambda';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { enrolmentOf } from '../../core/hub/enrolment/enrolments.ts';
import { AwsError } from '../../sandbox/aws-error.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { serve } from '../../sandbox/wire/http.ts';
import { DEFAULT_ACCOUNT, DEFAULT_REGION } from '../../sandbox/world.ts';
import { deployService, MEMBER_ACCOUNT, OTHER_REGION } from '../support/service.ts';
import { cloudFormationOf, stackState, steer } from '../support/stacks.ts';

const PLACE = { account: MEMBER_ACCOUNT, region: OTHER_REGION };
const stack = 'UnwedgeMember';

let sandbox;
let service;
let logicalId;

beforeAll(async () => {
  sandbox = await startSandbox();
  service = await deployService(sandbox);
  const { physicalIds } = await service.enrol(MEMBER_ACCOUNT, DEFAULT_REGION);
  logicalId = Object.keys(physicalIds).find((id) => physicalIds[id].startsWith('enrolled-with-'));
});
afterEach(() => sandbox.faults.clear());
afterAll(() => sandbox.close());

const enrolment = () => enrolmentOf(PLACE, service.store);
const lastRequest = () => service.invocationsOf('Provider').at(-1);

/** Sends the provider a request of CloudFormation's once more. The first `refusals` responses are not taken. */
async function repeat({ event }, refusals = 0) {
  const responses = [];
  const server = await serve(async ({ body, headers }) => {
    responses.push({ ...JSON.parse(body), contentType: headers['content-type'] });
    return { status: responses.length > refusals ? 200 : 503 };
  });
  const { FunctionError } = await new Lambda(sandbox.connection(PLACE.account, PLACE.region))
    .invoke({
      FunctionName: event.ServiceToken,
      Payload: JSON.stringify({ ...event, ResponseURL: `${server.url}/?signature=presigned` }),
    })
    .finally(server.close);
  return { responses, FunctionError };
}

/** Holds the stack just after the custom resource reached this status, and does the work meanwhile. */
async function justAfter(status, start, work) {
  const hold = steer(sandbox).hold({ stack, logicalId, status });
  const started = start();
  await hold.reached;
  await work().finally(hold.release);
  await started;
  await sandbox.settle();
}

const enrol = (parameters?) => service.enrol(PLACE.account, PLACE.region, parameters);
const physicalId = `enrolled-with-arn:aws:lambda:${DEFAULT_REGION}:${DEFAULT_ACCOUNT}:function:unwedge-enrol`;

describe("a member's enrolment", () => {
  it('fails the deploy and leaves no record when the hub cannot read the stack', async () => {
    sandbox.faults.fail(
      { operation: 'ListStackResources', when: ({ caller }) => caller.kind === 'role' },
      new AwsError('ValidationError', 'no'),
    );
    await expect(enrol()).rejects.toThrow('The hub refused: cloudformation:ListStackResources failed');
    expect(await stackState(sandbox, stack, PLACE)).toMatchObject({ status: 'ROLLBACK_COMPLETE' });
    expect(await enrolment()).toBeUndefined();
    await cloudFormationOf(sandbox, PLACE).deleteStack({ StackName: stack });
    await sandbox.settle();
  });

  it('waits for a new role, outlives a lost reply, and answers Create twice alike', async () => {
    sandbox.faults.deny({ operation: 'AssumeRole', times: 1 });
    sandbox.faults.loseReply({
      operation: 'Invoke',
      when: ({ input }) => /unwedge-enrol/.test(input.FunctionName),
      times: 1,
    });
    await justAfter('CREATE_COMPLETE', enrol, async () => {
      const [first, request] = [await enrolment(), lastRequest()];
      const { StackId, RequestId, LogicalResourceId } = request.event;
      expect((await repeat(request)).responses).toEqual([
        { Status: 'SUCCESS', PhysicalResourceId: physicalId, StackId, RequestId, LogicalResourceId },
      ]);
      expect(await enrolment()).toEqual(first);
    });
    expect(await enrolment()).toMatchObject({ repair: false, recreateIam: false });
  });

  it('keeps its id through Update twice, and sends a response again that was not taken', async () => {
    const update = () => enrol({ Repair: 'true', RecreateIam: 'true' });
    await justAfter('UPDATE_COMPLETE', update, async () => {
      const { responses, FunctionError } = await repeat(lastRequest(), 1);
      expect(FunctionError).toBeUndefined();
      expect(responses).toMatchObject(Array(2).fill({ Status: 'SUCCESS', PhysicalResourceId: physicalId }));
    });
    expect(await enrolment()).toMatchObject({ repair: true, recreateIam: true, stagingBucket: expect.any(String) });
  });

  it('believes no request while the stack is at rest, and fails the invocation if no response is ever taken', async () => {
    const before = await enrolment();
    const { event } = lastRequest();
    const { responses, FunctionError } = await repeat({ event: { ...event, RequestType: 'Delete' } }, 99);
    expect(responses[0]).toMatchObject({ Status: 'FAILED', PhysicalResourceId: physicalId });
    expect(FunctionError).toBeDefined();
    expect(await enrolment()).toEqual(before);
    expect(JSON.stringify(service.invocationsOf('Provider').map(({ logs, result }) => [logs, result]))).not.toMatch(
      /presigned|127\.0\.0\.1/,
    );
  });

  it("leaves the record alone on another stack's Delete, and succeeds on its own twice", async () => {
    const { event } = lastRequest();
    const foreign = { ...event, RequestType: 'Delete', StackId: event.StackId.replace(/\/[\w-]+$/, '/another') };
    expect((await repeat({ event: foreign })).responses).toMatchObject([{ Status: 'SUCCESS' }]);
    expect(await enrolment()).toBeDefined();

    const remove = () => cloudFormationOf(sandbox, PLACE).deleteStack({ StackName: stack });
    await justAfter('DELETE_COMPLETE', remove, async () => {
      expect((await repeat(lastRequest())).responses).toMatchObject([{ Status: 'SUCCESS' }]);
    });
    expect(await enrolment()).toBeUndefined();
    expect(await enrolmentOf({ ...PLACE, region: DEFAULT_REGION }, service.store)).toBeDefined();
  });

  it("creates nothing in the hub's own place, which the hub has enrolled", async () => {
    const { physicalIds } = await service.enrol(DEFAULT_ACCOUNT, DEFAULT_REGION, { Repair: 'true' });
    expect(physicalIds).toEqual({});
    const own = await enrolmentOf({ account: DEFAULT_ACCOUNT, region: DEFAULT_REGION }, service.store);
    expect(own.stackId).toBe(service.stackId);
  });
});
