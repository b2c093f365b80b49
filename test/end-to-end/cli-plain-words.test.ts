import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { stackCard } from '../../core/hub/chat/stack-card.ts';
import { PLACE_GAP_MEANINGS, placeGap } from '../../core/hub/scans/coverage.ts';
import { GAP_CAUSES } from '../../core/model/gap.ts';
import { PHASES } from '../../core/model/phases.ts';
import { whatIsLost } from '../../core/plans/tickets/steps.ts';
import { expectPlain } from '../support/plain-words.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import { arrange, scenarioNamed } from '../support/repair/scenarios.ts';
import { deleteOutOfBand, deploy, stackState } from '../support/stacks.ts';

const bench = useRepairBench();

/** Runs the CLI with one store, and sweeps all that it prints. */
function sweptCli(home = scratchFolder()) {
  return async (...args) => {
    const result = await runCli(bench.sandbox, args, { home });
    if (!args.includes('--json')) expectPlain(result.stderr + result.stdout);
    return result;
  };
}

const consentTo = ({ verbs }, ids) =>
  Object.entries(verbs).flatMap(([logicalId, verb]) => ['--remediate', `${ids[logicalId]}=${verb}`]);

const textsIn = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn));

it('tells a forget in plain words, in the terminal and in Slack, from the ticket to the open operation', async () => {
  const scenario = scenarioNamed('forget the key and alias pair, flipless');
  const ids = await arrange(bench.sandbox, scenario);
  const home = scratchFolder();
  const cli = sweptCli(home);
  const [ticket] = (await cli('detect', '--json')).json().tickets;
  await Promise.all([cli('detect', '-v'), cli('preflight', '--markdown')]);
  const { stdout } = await cli('repair', ...consentTo(scenario, ids));
  expect(stdout).toMatch(/forget Key .*\n +Its deletion goes ahead/);

  const [detected, listed] = await Promise.all([cli('detect'), cli('operations'), cli('preflight'), cli('findings')]);
  expect(detected.stdout).not.toContain('See the ways to repair it');
  const id = listed.stdout.slice(0, 16);
  await cli('operations', id);

  // What is stored is what the hub shows, with no flag of a reader's added.
  const { findings, deferrals } = await (await inProcessDriver(bench.sandbox, { home })).scan('App');
  const { operation } = (await cli('operations', id, '--json')).json();
  expect(deferrals).not.toEqual([]);
  for (const card of [
    stackCard(ticket, { findings, ticket, deferrals: [], waiting: [] }),
    stackCard(ticket, { findings, deferrals, waiting: [] }),
    stackCard(ticket, { findings, deferrals, waiting: [] }, operation),
  ]) {
    expectPlain(textsIn(card).join('\n'));
  }
});

it('shows the steps of a rebuild as they pass, apart from the JSON, and the new id at the end', async () => {
  const scenario = scenarioNamed('recreate by a redeploy');
  const ids = await arrange(bench.sandbox, scenario);
  const cli = sweptCli();
  expect((await cli('repair', '-v')).stdout).toContain('which creates it anew. It gets a new id.');
  const { stderr, json } = await cli('repair', ...consentTo(scenario, ids), '--json');
  const [{ id }] = json().operations;
  expectPlain(stderr);
  expect(stderr).toMatch(new RegExp(`unwedge resume ${id} .*\\n  Removing .*\\n  Deploying the original`, 's'));
  const { physicalIds } = await stackState(bench.sandbox, 'App');
  expect((await cli('operations', id)).stdout).toContain(`recreate Key [now ${physicalIds.Key}]`);
});

it('tells a failed rollback, and what it could not check, in plain words', async () => {
  await arrange(bench.sandbox, scenarioNamed('recreate a function in a failed rollback'));
  const Resources = { Handle: { Type: 'AWS::CloudFormation::WaitConditionHandle' }, Jobs: { Type: 'AWS::SQS::Queue' } };
  await deploy(bench.sandbox, 'Other', { Resources });
  bench.sandbox.faults.deny({ service: 'sqs' });
  const cli = sweptCli();
  const [detected] = await Promise.all([cli('detect', '-v'), cli('explain', 'App'), cli('preflight', '-v')]);
  expect(detected.stdout).toContain(GAP_CAUSES['cannot-be-probed'].meaning);
  expect(detected.stdout).not.toMatch(/\bempty\b/);
});

it('has plain words for every step and gap', () => {
  const ofPlaces = Object.entries(PLACE_GAP_MEANINGS).map(([cause, meaning]) => [
    meaning,
    placeGap(cause as never).cure,
  ]);
  expectPlain(textsIn([Object.values(PHASES).map(({ summary }) => summary), GAP_CAUSES, ofPlaces]).join('\n'));
});

it.each([
  ['AWS::S3::Bucket', /starts empty/],
  ['AWS::SSM::Parameter', /has the declared value/],
  ['AWS::SecretsManager::Secret', /gives or generates/],
  ['AWS::Athena::WorkGroup', /^Anything that it held/],
  ['AWS::Lambda::Function', /^No stored data/],
])('says what the loss of an %s means', (resourceType, words) => {
  expect(whatIsLost({ resourceType, facts: {} as never })).toMatch(words);
});

it("keeps the user's flags in a printed retry, but not a parameter's value or the next template", async () => {
  const Jobs = { Type: 'AWS::SQS::Queue' };
  const template = { Parameters: { Token: { Type: 'String', Default: 'x' } }, Resources: { Jobs } };
  await deploy(bench.sandbox, 'App', template);
  const url = await deleteOutOfBand(bench.sandbox, 'App', 'Jobs');
  const [config, next] = ['config.json', 'next.json'].map((name) => join(scratchFolder(), name));
  writeFileSync(config, '{}');
  writeFileSync(next, JSON.stringify(template));
  const cli = sweptCli();
  const flags = ['--config', config, '--template-bucket', 'templates', '--converge', 'now'];
  expect((await cli('repair', '-v', ...flags)).stdout).toMatch(/=forget --converge now/);

  const blocked = await cli('preflight', 'App', '--config', config, '--template', next, '--parameter', 'Token=s3cret');
  expect(blocked.stdout).toContain(`--account 111111111111 --config ${config}\n`);

  await cli('repair', '--remediate', `${url}=forget`);
  const retry = /\$ unwedge repair .*/.exec((await cli('repair', ...flags)).stdout)?.[0];
  for (const kept of [`--config ${config}`, '--template-bucket templates', '--converge now'])
    expect(retry).toContain(kept);
  const again = await cli('preflight', 'App', '--template', next, '--parameter', 'Token=s3cret');
  expect(again.stdout).toMatch(/\$ unwedge preflight .* --parameter Token=VALUE\n/);
  expect(again.stdout).not.toContain('s3cret');
});
