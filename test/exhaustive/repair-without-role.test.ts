import { describe, expect, it } from 'vitest';
import { consentFor, expectRepaired, SCENARIOS, STACK } from '../support/repair/scenarios.ts';
import { useDoor } from './crash/doors.ts';

const needsHandlers = ({ phases }) =>
  phases.includes('continuing-rollback') || phases.includes('rolling-back') || phases.includes('redeploying');

const makesRoles = ({ writes }) => 'CreateRole' in writes;

describe('through the state machine', { timeout: 600_000 }, () => {
  const bench = useDoor('state machine', { withEvents: false });

  async function expectToRun(scenario) {
    const { sandbox, door } = await bench.wedge(scenario);
    const { operation } = await door.consent(STACK, await consentFor(door, scenario));
    await expectRepaired(sandbox, door.observer, scenario, operation);
  }
  const withoutRole = (scenario) => ({ ...scenario, options: { ...scenario.options, roleArn: undefined } });

  it.each(SCENARIOS.filter(needsHandlers))('$name runs under a service role', expectToRun);

  it.each(SCENARIOS.filter((one) => !needsHandlers(one) && !makesRoles(one)))('$name runs without one', (scenario) =>
    expectToRun(withoutRole(scenario)),
  );

  it.each(SCENARIOS.filter(makesRoles))('$name is not offered where IAM is not enabled', async (scenario) => {
    const { door } = await bench.wedge(scenario);
    const [{ items }] = (await door.scan(STACK)).tickets;
    expect(items.flatMap(({ verbs }) => verbs)).not.toContain('recreate');
    expect(items.flatMap(({ withheld }) => withheld.map(({ reason }) => reason))).toContain('iam-not-enabled');
  });

  it.each(SCENARIOS.filter(needsHandlers))('$name is not offered without one', async (scenario) => {
    const { door } = await bench.wedge(withoutRole(scenario));
    const { tickets, deferrals } = await door.scan(STACK);
    const items = tickets.flatMap((ticket) => ticket.items);
    const withheld = [...deferrals, ...items.flatMap((item) => item.withheld)];
    const { logicalId, verb, cure } = withheld.find(({ reason }) => reason === 'no-service-role') ?? {};
    expect(cure?.at(-1)).toContain('$ unwedge repair');
    expect(items.find((item) => item.logicalId === logicalId)?.verbs ?? []).not.toContain(verb);
  });
});
