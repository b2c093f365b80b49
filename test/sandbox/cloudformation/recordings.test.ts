import { describe, expect, test } from 'vitest';
import { useSandbox } from './harness.ts';
import { callsOn } from './recordings/calls.ts';
import { hasRecordings, recordedCases } from './recordings/cases.ts';
import { changeSetReplays } from './recordings/change-sets.ts';
import { expectAsRecorded } from './recordings/compare.ts';
import { noEchoReplay } from './recordings/no-echo.ts';
import { resourceReplays } from './recordings/resources.ts';
import { stackReplays } from './recordings/stacks.ts';
import { templateReplays } from './recordings/templates.ts';
import { updateReplays } from './recordings/updates.ts';

/** By a case's address, a function that makes its calls and gives every reply under its recorded name. */
const REPLAYS = Object.fromEntries([
  ...updateReplays,
  ...changeSetReplays,
  ...stackReplays,
  ...templateReplays,
  ...resourceReplays,
  noEchoReplay,
]);

const LEFT_OUT = {
  'it holds no reply': ({ recorded }) => Object.keys(recorded).length === 0,
  'Unwedge never makes the call, or never sends the option': ({ address }) =>
    / test_(get_template_summary|update_with_resource_types|update_with_invalid_rollback_configuration_errors)$/.test(
      address,
    ),
  'the request cannot be told from the reply': ({ address }) =>
    / test_(template_rendering_with_list|create_and_then_update_refreshes_template_metadata)$/.test(address),
};

const cases = recordedCases();

describe.runIf(hasRecordings)('recordings of real CloudFormation', () => {
  let aws;
  useSandbox(({ sandbox, cfn }) => {
    aws = callsOn(sandbox, cfn);
  });

  test('each case is either replayed or left out for one reason', () => {
    expect(cases.filter(({ address }) => address in REPLAYS).length).toBeGreaterThanOrEqual(120);
    const reasonsFor = (one) => Object.values(LEFT_OUT).filter((applies) => applies(one)).length;
    const unaccounted = cases.filter((one) => Number(one.address in REPLAYS) + reasonsFor(one) !== 1);
    expect(unaccounted.map(({ address }) => address)).toEqual([]);
    expect(cases.map(({ address }) => address)).toEqual(expect.arrayContaining(Object.keys(REPLAYS)));
  });

  for (const { address, month, recorded } of cases.filter((one) => one.address in REPLAYS)) {
    test(`${address}, ${month}`, async () => {
      aws.sandbox.world.switches.set('additionSaysReplacement', month === '2025-04');
      expectAsRecorded(await REPLAYS[address](aws, recorded), recorded);
    });
  }
});
