import { Lambda } from '@aws-sdk/client-lambda';
import { beforeEach, describe, expect, it } from 'vitest';
import { DAY_MS } from '../../core/model/durations.ts';
import { inventoryRecords } from '../../core/records/inventory.ts';
import { useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount({ pageSizes: 'aws' });
const permission = (FunctionName) => ({
  Type: 'AWS::Lambda::Permission',
  Properties: { FunctionName, Action: 'lambda:InvokeFunction', Principal: 'sns.amazonaws.com' },
});
const FUNCTIONS = 35;
let ids;

async function rescan() {
  let report;
  aws.writes = [];
  const calls = await aws.callsOf(async () => {
    report = await aws.scan();
  });
  const policies = calls.filter(({ operation }) => operation === 'GetPolicy').length;
  return { verdicts: verdictsOf(report), policies, writes: aws.writes.length };
}

// The one policy that is always read is the alias's.
const CLEAN = { verdicts: [], policies: 1, writes: 0 };

beforeEach(async () => {
  const Resources = {
    Role: r.role(),
    Live: {
      Type: 'AWS::Lambda::Alias',
      Properties: { FunctionName: { Ref: 'F0' }, Name: 'live', FunctionVersion: '$LATEST' },
    },
    OnAlias: permission({ Ref: 'Live' }),
  };
  for (let n = 0; n < FUNCTIONS; n++) {
    const own = { [`P${n}`]: permission(r.arnOf(`F${n}`)), [`Q${n}`]: permission({ Ref: `F${n}` }) };
    Object.assign(Resources, { [`F${n}`]: r.lambda() }, own);
  }
  ({ ids } = await aws.deploy('App', Resources));
  await aws.scan();
});

describe("a function's revision", () => {
  it('vouches for its permissions until one is removed', async () => {
    expect(await rescan()).toEqual(CLEAN);
    await aws.remove('App', 'P3');
    await aws.remove('App', 'OnAlias');
    expect((await rescan()).verdicts).toEqual(['confirmed App/OnAlias', 'confirmed App/P3']);
  });

  it('is learnt again after another change', async () => {
    await aws.client(Lambda).updateFunctionConfiguration({ FunctionName: ids.F3, Timeout: 9 });
    expect(await rescan()).toEqual({ verdicts: [], policies: 2, writes: 1 });
    expect(await rescan()).toEqual(CLEAN);
  });

  it('vouches for nothing once its function is gone, or if the list is denied', async () => {
    await aws.remove('App', 'F3');
    const lost = ['confirmed App/F3', 'confirmed App/P3', 'confirmed App/Q3'];
    expect((await rescan()).verdicts).toEqual(lost);
    await aws.remove('App', 'Q4');
    aws.faults.deny({ operation: 'ListFunctions' });
    expect((await rescan()).verdicts).toEqual([...lost, 'confirmed App/Q4']);
  });

  it('is checked against the policy daily, in case some removal does not change it', async () => {
    await aws.remove('App', 'P3');
    const revision = (await aws.client(Lambda).getPolicy({ FunctionName: ids.F3 })).RevisionId;
    const records = inventoryRecords(aws.ports.store, aws.ports.cloud.place);
    const { id } = await aws.ports.cloud.stacks.describeStack('App');
    const { value } = await records.get(id);
    value.resources.find(({ logicalId }) => logicalId === 'P3').seen.revision = revision;
    await records.put(id, value);
    aws.ports.clock.skip(DAY_MS);
    expect((await rescan()).verdicts).toEqual(['confirmed App/P3']);
  });
});
