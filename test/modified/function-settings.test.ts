import { expect, it } from 'vitest';
import { FUNCTION_TYPE } from '../../core/catalog/function-settings.ts';
import { summariseSchema } from '../../core/catalog/schema.ts';
import { revertObstacle } from '../../core/plans/revert-obstacles.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { modifyOutOfBand, STACK } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { liveResource } from '../support/stacks.ts';

const bench = useRepairBench();
const UPDATE = { operation: 'UpdateFunctionConfiguration' };
const environment = (Variables) => ({ Environment: { Variables } });

async function changedFunction(declared, live, options?) {
  const wedged = await bench.wedge(
    {
      template: t.templateOf(
        { Role: t.role(), Function: t.lambdaFunction(declared) },
        { Parameters: { Word: { Type: 'String', NoEcho: true, Default: 'hunter2' } } },
      ),
      modified: { Function: live },
      verbs: { Function: 'revert' },
    },
    options,
  );
  const { sandbox } = wedged;
  return {
    ...wedged,
    live: () => liveResource(sandbox, STACK, 'Function').properties,
    updates: () => sandbox.calls.filter(({ operation }) => operation.startsWith('Update')),
  };
}

it('sets back settings and variables, and keeps the code, a secret variable and an ignored one', async () => {
  const { repair, live, updates } = await changedFunction(
    { Timeout: '3', MemorySize: 256, ...environment({ LEVEL: 'info', PORT: 80, WORD: t.ref('Word') }) },
    { Timeout: 90, ...environment({ LEVEL: 'debug', STRAY: 'x', KEPT: 'y', WORD: 'hunter2' }) },
  );
  const { Code } = live();
  const ignore = [{ path: 'Environment.Variables.KEPT', reason: 'Meant', expires: '2999-01-01' }];
  const report = await repair(undefined, { ignore });
  expect(report.operations).toMatchObject([{ phase: 'completed' }]);
  const reverted = { Timeout: 3, ...environment({ LEVEL: 'info', PORT: '80', KEPT: 'y', WORD: 'hunter2' }) };
  expect(updates().map(({ input }) => input)).toEqual([
    { ...reverted, FunctionName: expect.any(String), RevisionId: expect.any(String) },
  ]);
  expect(live()).toMatchObject({ ...reverted, Code });
  expect(JSON.stringify(report)).not.toContain('hunter');
});

it('keeps a variable that someone adds between its read and its write', async () => {
  const { sandbox, repair, live } = await changedFunction(environment({ A: '1' }), environment({ A: '2' }));
  sandbox.faults.before({ ...UPDATE, times: 1 }, () =>
    modifyOutOfBand(sandbox, 'Function', environment({ A: '2', B: 'new' })),
  );
  expect((await repair()).operations).toMatchObject([{ phase: 'completed' }]);
  expect(live()).toMatchObject(environment({ A: '1', B: 'new' }));
});

it('leaves alone a variable that someone sets again between the comparison and its read', async () => {
  const { sandbox, repair, live } = await changedFunction(environment({ A: '1', B: '1' }), environment({ B: '1' }));
  const theirs = environment({ A: 'theirs', B: '1' });
  const read = { operation: 'GetFunctionConfiguration', times: 1 };
  sandbox.faults.before(read, () => modifyOutOfBand(sandbox, 'Function', theirs));
  expect([reasonsOf(await repair()), live()]).toMatchObject([['stale-ticket'], theirs]);
});

it('leaves alone a setting that someone changes again between its read and its write', async () => {
  const { sandbox, repair, live } = await changedFunction({ Timeout: 3 }, { Timeout: 9 });
  sandbox.faults.before({ ...UPDATE, times: 1 }, () => modifyOutOfBand(sandbox, 'Function', { Timeout: 10 }));
  expect([reasonsOf(await repair()), live().Timeout]).toEqual([['stale-ticket'], 10]);
});

it.each(['loseRequest', 'loseReply'])('completes after the fault %s', async (fault) => {
  const { sandbox, repair, live } = await changedFunction({ Timeout: 3 }, { Timeout: 9 });
  sandbox.faults[fault]({ ...UPDATE, times: 1 });
  expect([(await repair()).result, live().Timeout]).toEqual(['drift-repair-applied', 3]);
});

it('writes no environment that Lambda could not decrypt', async () => {
  const { sandbox, repair, updates } = await changedFunction(environment({ A: '1' }), environment({ A: '2' }));
  const read = { operation: 'GetFunctionConfiguration', times: 1 };
  const unreadable = { Environment: { Error: { ErrorCode: 'KMSAccessDeniedException' } } };
  sandbox.faults.before(read, () => modifyOutOfBand(sandbox, 'Function', unreadable));
  expect([reasonsOf(await repair()), updates()]).toEqual([['not-applied'], []]);
});

it('is not offered for another property, even where the schema calls none of the code write-only', () => {
  const subject = { stackId: 'arn:aws:cloudformation:r:1:stack/App/1', logicalId: 'F', resourceType: FUNCTION_TYPE };
  const whyNot = (path) =>
    revertObstacle({ subject, reversals: [{ path }], declared: {}, schema: summariseSchema({}) })?.reason;
  expect([whyNot('Timeout'), whyNot('Role')]).toEqual([undefined, 'unsupported-property']);
});

it("is left to the CLI by the service's repair role", async () => {
  const scoped = { repair: { scopedRole: true, allowRevert: true } };
  const { repair, updates } = await changedFunction({ Timeout: 3 }, { Timeout: 9 }, scoped);
  expect([reasonsOf(await repair()), updates()]).toEqual([['revert-not-permitted'], []]);
});
