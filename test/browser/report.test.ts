import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { split } from 'shlex';
import { expect, it, onTestFinished } from 'vitest';
import { fileStore } from '../../adapters/store/file-store.ts';
import { coverageRecords, placeGap } from '../../core/hub/scans/coverage.ts';
import { EMPTY_TALLY } from '../../core/hub/scans/tally.ts';
import { GAP_CAUSES } from '../../core/model/gap.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { RETIRED, withFunction } from '../stuck/bench.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { reportJson } from '../support/report.ts';
import { deleteOutOfBand, deploy, steer } from '../support/stacks.ts';
import { inDays, openReport, PHONE, storeFindings, unreadableIn } from './page.ts';

const ACCOUNT = '111111111111';

async function openSandbox() {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  return { sandbox, home: scratchFolder() };
}

const focused = (page) => page.locator(':focus').innerText();

it('shows what a real scan found: the deadline, the dependants and the coverage', async () => {
  const { sandbox, home } = await openSandbox();
  await deploy(sandbox, 'Keys', {
    Resources: {
      Key: { Type: 'AWS::KMS::Key' },
      Jobs: { Type: 'AWS::SQS::Queue', Properties: { KmsMasterKeyId: { Ref: 'Key' } } },
    },
    Outputs: { KeyId: { Value: { Ref: 'Key' }, Export: { Name: 'key' } } },
  });
  const topic = { Type: 'AWS::SNS::Topic', Properties: { KmsMasterKeyId: { 'Fn::ImportValue': 'key' } } };
  await deploy(sandbox, 'Billing', { Resources: { Alerts: topic } });
  await deleteOutOfBand(sandbox, 'Keys', 'Key', { soft: true });
  await runCli(sandbox, ['detect'], { home });

  const { page, problems, screenshot } = await openReport(home);
  await screenshot('scan');
  expect(await page.locator('#deadlines').innerText()).toMatch(/in \d+ days[\s\S]*Keys › Key[\s\S]*CancelKeyDeletion/);
  expect(await page.locator('svg text:not(.subtitle)').allTextContents()).toEqual(['Key', 'KeyId', 'Jobs', 'Billing']);
  expect(await page.locator('#coverage').innerText()).toMatch(/just now\s+2\s+3 of 3/);
  expect(problems).toEqual([]);
});

it('keeps hostile names as text, and within a narrow screen', async () => {
  const home = scratchFolder();
  const markup = '</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>"\'&amp;';
  const dependants = Array.from({ length: 40 }, (_, n) => ({
    kind: n % 2 ? 'resource' : 'importer',
    name: `${markup}${n}`,
  }));
  await storeFindings(home, 'Hostile', '111111111111', [
    {
      logicalId: markup,
      physicalId: `gpj.\u202eexe\u0000${'W'.repeat(900)}`,
      resourceType: markup,
      deletedBy: markup,
      dependants,
    },
  ]);
  const { page, problems, screenshot } = await openReport(home, { width: 390, height: 800 });
  await screenshot('hostile');
  const text = await page.locator('main').innerText();
  expect(text).toContain(`Hostile › ${markup}`);
  expect(text).toContain('gpj.\\u202eexe\\u0000W');
  expect(text).toContain('No scan of a whole region is stored');
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  expect(problems).toEqual([]);
});

it('filters 10,000 findings, with the nearest deadline first', async () => {
  const home = scratchFolder();
  const verdicts = ['modified', 'unconfirmed', 'confirmed', 'replaced'];
  for (let stack = 0; stack < 200; stack++) {
    const findings = Array.from({ length: 50 }, (_, n) => ({
      logicalId: `Resource${n}`,
      physicalId: `name-${stack}-${n}`,
      verdict: verdicts[stack % 4],
      ...(stack % 4 === 2 &&
        n === 0 && { reversal: 'kms:CancelKeyDeletion', recoverableUntil: inDays(30 - stack / 8) }),
    }));
    await storeFindings(home, `Stack${stack}`, `${stack % 10}`.repeat(12), findings);
  }
  for (let n = 0; n < 10; n++) {
    const counts = {
      ...EMPTY_TALLY,
      stacks: 40,
      resources: 5000,
      checked: 4900,
      notChecked: { 'cannot-be-probed': 100 },
    };
    const state = n === 7 ? { gap: placeGap('not-enrolled') } : { counts, scannedAt: inDays(-n / 4) };
    const place = { account: `${n}`.repeat(12), region: 'eu-west-1' };
    await coverageRecords(fileStore(home)).put(place.account, {
      ...place,
      scanId: 's',
      attemptedAt: inDays(0),
      ...state,
    });
  }

  const { page, problems, screenshot, file } = await openReport(home);
  await screenshot('large');
  expect(statSync(file).size).toBeLessThan(reportJson(file).length / 5);
  const count = () => page.locator('output').innerText();
  expect(await count()).toBe('10,000 of 10,000');
  expect(await page.locator('#deadlines tbody tr').first().innerText()).toContain('Stack198');
  expect(await page.locator('#coverage tbody tr').first().innerText()).toMatch(
    /777777777777[\s\S]*never[\s\S]*not-enrolled/,
  );
  expect(await page.locator('#unchecked-resources h3').innerText()).toMatch(/: 900$/);
  expect(await page.locator('#unchecked-unsorted').innerText()).toContain(
    `900 ${GAP_CAUSES['cannot-be-probed'].meaning}`,
  );
  await page.getByLabel('Verdict').selectOption('confirmed');
  await expect.poll(count).toBe('2,500 of 10,000');
  await page.getByLabel('Account').selectOption('222222222222');
  await expect.poll(count).toBe('500 of 10,000');
  await page.locator('#findings').getByRole('button', { name: 'Show more' }).click();
  await expect.poll(() => page.locator('details').count()).toBe(40);
  await page.getByLabel('Search').fill('NAME-22-49');
  await expect.poll(count).toBe('1 of 10,000');
  for (const literal of ['name.22.49', '(name[\\']) {
    await page.getByLabel('Search').fill(literal);
    await expect.poll(count).toBe('0 of 10,000');
  }
  expect(problems).toEqual([]);
});

it('shows a place whose scan was denied, and vouches for nothing that it could not read', async () => {
  const { sandbox, home } = await openSandbox();
  const Outputs = { Url: { Value: { Ref: 'Jobs' } } };
  await deploy(sandbox, 'Orders', { Resources: { Jobs: { Type: 'AWS::SQS::Queue' } }, Outputs });
  await deleteOutOfBand(sandbox, 'Orders', 'Jobs');
  sandbox.faults.deny({ operation: 'GetTemplate' });
  await runCli(sandbox, ['detect'], { home });
  sandbox.faults.deny({ service: 'cloudformation' });
  for (const region of ['us-east-1', 'eu-west-1']) await runCli(sandbox, ['detect'], { home, region });

  const { page, problems } = await openReport(home);
  const card = await page.locator('#findings details').innerText();
  expect(card).toContain('could not read what depends on it');
  expect(card).not.toContain('Nothing in the stack');
  expect(card).toMatch(/Not checked again since .* \(access-denied\)/);
  expect(await page.locator('#coverage').innerText()).toMatch(/eu-west-1\s+never\s+.*refused.* access-denied/);
  expect(problems).toEqual([]);
});

it('gives a deleted secret one row, however its readers name it, and links to each finding', async () => {
  const { sandbox, home } = await openSandbox();
  const secret = (Name) => ({ Type: 'AWS::SecretsManager::Secret', Properties: { Name, SecretString: 'x' } });
  const { physicalIds } = await deploy(sandbox, 'Vault', {
    Resources: { Password: secret('db-secret'), Token: secret('db') },
  });
  const arn = physicalIds.Password;
  const reader = (id) => ({ Type: 'AWS::SNS::Topic', Properties: { DisplayName: `{{resolve:secretsmanager:${id}}}` } });
  const readers = ['db-secret', arn, arn.slice(0, -7), 'db-secret', arn, arn].map((id, n) => [
    `Reader${n}`,
    reader(id),
  ]);
  await deploy(sandbox, 'App', { Resources: Object.fromEntries(readers) });
  for (const id of ['Password', 'Token']) await deleteOutOfBand(sandbox, 'Vault', id, { soft: true });
  await runCli(sandbox, ['detect'], { home });
  const pending = {
    reversal: 'secretsmanager:RestoreSecret',
    verdict: 'dependency-missing',
    recoverableUntil: inDays(40),
  };
  const outside = (id) => ({ ...pending, physicalId: 'topic', missing: { kind: 'dynamic-reference', id } });
  await storeFindings(home, 'Old', ACCOUNT, [
    { logicalId: 'Key', physicalId: 'k', reversal: 'kms:CancelKeyDeletion', recoverableUntil: inDays(-2.5) },
    { logicalId: 'A', ...outside('by-hand') },
    { logicalId: 'B', ...outside(`arn:aws:secretsmanager:eu-west-1:${ACCOUNT}:secret:by-hand-AbCdEf`) },
  ]);

  const { page, problems, screenshot } = await openReport(home);
  await screenshot('deadlines');
  const things = await page.locator('#deadlines td > div > a').allInnerTexts();
  expect(things.toSorted()).toEqual(['Vault › Password', 'Vault › Token', 'by-hand']);
  expect(await page.locator('#expired tbody').innerText()).toMatch(/2 days ago[\s\S]*Old › Key/);
  const row = page.locator('#deadlines tr', { hasText: 'Vault › Password' });
  await row.getByRole('button', { name: 'Show more (3 left)' }).click();
  await expect.poll(() => focused(page)).toBe('App › Reader3');

  await row.getByRole('link', { name: 'Vault › Password' }).click();
  await expect.poll(() => page.locator('output').innerText()).toBe('1 of 11');
  expect(await page.locator('details[open]').innerText()).toContain(arn);
  expect(await focused(page)).toMatch(/^Findings/);
  expect((await page.locator('details').boundingBox()).y).toBeLessThan(900);
  await page.setViewportSize(PHONE);
  await screenshot('deadlines-phone');
  expect(await unreadableIn(page)).toEqual([]);
  expect(problems).toEqual([]);
});

it("gives each gap's resources, meaning and cure, in counts that add up", async () => {
  const { sandbox, home } = await openSandbox();
  const handles = Array.from({ length: 103 }, (_, n) => [
    `Wait${n}`,
    { Type: 'AWS::CloudFormation::WaitConditionHandle' },
  ]);
  const [Jobs, News] = [{ Type: 'AWS::SQS::Queue' }, { Type: 'AWS::SNS::Topic' }];
  await deploy(sandbox, 'App', { Resources: { ...Object.fromEntries(handles), Jobs, News } });
  steer(sandbox).fail({ logicalId: 'Doomed', action: 'create', reason: 'No' });
  await deploy(sandbox, 'Stillborn', { Resources: { Jobs, Doomed: { ...Jobs, DependsOn: 'Jobs' } } });
  const { stackId } = await deploy(sandbox, 'Closed', { Resources: { Jobs } });
  sandbox.faults.deny({ service: 'sns' });
  sandbox.faults.deny({ operation: 'ListStackResources', when: ({ input }) => input.StackName === stackId });
  await runCli(sandbox, ['detect'], { home });

  const { page, problems, screenshot } = await openReport(home);
  await screenshot('coverage');
  expect(await page.locator('#coverage tbody').innerText()).toMatch(/1 of 107\s+106/);
  const resources = page.locator('#unchecked-resources');
  expect(await resources.locator('h3').innerText()).toMatch(/: 106$/);
  const { 'cannot-be-probed': unheld, 'no-live-resource': unmade, 'stack-unreadable': unread } = GAP_CAUSES;
  expect(await resources.locator('h4').allInnerTexts()).toEqual([
    `103 ${unheld.meaning} cannot-be-probed`,
    `2 ${unmade.meaning} no-live-resource`,
    expect.stringMatching(/^1 .* unconfirmed$/),
  ]);
  const text = await resources.innerText();
  for (const part of [unheld.cure, 'App › Wait0', 'App › News', 'names 100 of its 103', 'unwedge detect --verbose'])
    expect(text).toContain(part);
  expect(text).toMatch(/Stillborn.* 2 resources\s+1 Its service/);
  const parts = await page.locator('#unchecked-parts').innerText();
  for (const part of [unread.meaning, unread.cure, 'Closed', 'ListStackResources']) expect(parts).toContain(part);
  await page.setViewportSize(PHONE);
  await screenshot('coverage-phone');
  expect(await unreadableIn(page)).toEqual([]);
  expect(problems).toEqual([]);
});

it('shows a stuck stack and a stopped repair, each with its reason and a command that runs as copied', async () => {
  const { sandbox, home } = await openSandbox();
  const unwedge = (...args) => runCli(sandbox, args, { home });
  await deploy(sandbox, 'App', withFunction());
  for (const action of ['update', 'rollback']) steer(sandbox).fail({ logicalId: 'Function', action, reason: RETIRED });
  await deploy(sandbox, 'App', withFunction({ Timeout: 9 }));
  await deploy(sandbox, 'Orders', { Resources: { Jobs: { Type: 'AWS::SQS::Queue' } } });
  await deleteOutOfBand(sandbox, 'Orders', 'Jobs');
  const [{ digest }] = (await unwedge('detect', 'Orders', '--json')).json().tickets;
  const mend = sandbox.faults.deny({ operation: 'CreateQueue' });
  const reason = '<b>INC-7</b>';
  const [stopped] = (await unwedge('repair', 'Orders', '--approve', digest, '--reason', reason, '--json')).json()
    .operations;
  expect(stopped.phase).toBe('stopped');
  await unwedge('detect');

  const { page, problems, screenshot } = await openReport(home);
  await screenshot('stuck');
  expect(await page.locator('#stuck').innerText()).toMatch(/App[\s\S]*UPDATE_ROLLBACK_FAILED[\s\S]*runtime/);
  expect(await page.locator('#operations').innerText()).toContain(stopped.deferral.explanation);
  expect(await page.locator('#operations').innerText()).toContain(reason);
  async function copied(section, words) {
    const block = page.locator(`${section} .command`, { hasText: words });
    await block.getByRole('button', { name: 'Copy' }).click();
    await block.getByRole('button', { name: 'Copied' }).waitFor();
    const [program, ...args] = split(await page.evaluate(() => navigator.clipboard.readText()));
    expect([program, ...args]).toEqual(expect.arrayContaining(['unwedge', '--region', '--account', stopped.account]));
    return args;
  }
  expect((await unwedge(...(await copied('#stuck', 'unwedge explain')))).stdout).toContain(RETIRED);
  mend();
  expect((await unwedge(...(await copied('#operations', 'unwedge resume')), '--json')).json().operation.phase).toBe(
    'completed',
  );
  await page.setViewportSize(PHONE);
  await screenshot('stuck-phone');
  expect(await unreadableIn(page)).toEqual([]);
  expect(problems).toEqual([]);

  const { page: withProfile } = await openReport(home, undefined, ['--profile', 'on call']);
  for (const command of await withProfile.locator('.command code').allInnerTexts())
    expect(command.match(/--profile 'on call'/g)).toHaveLength(1);
});

async function storeLongLists(home) {
  const dependants = Array.from({ length: 45 }, (_, n) => ({
    kind: 'resource',
    name: `PaymentsApiDeployment${n}StageProdPermission`,
    resourceType: 'AWS::Lambda::Permission',
  }));
  const differences = Array.from({ length: 12 }, (_, n) => ({
    path: `Tags.Team${n}.Key`,
    kind: 'changed',
    declared: '"a b"',
    live: n ? '"a  b "' : '"a\u00a0b"',
    fingerprint: `${n}`,
  }));
  const missing = { kind: 'dynamic-reference', id: 'db' };
  const restore = { argv: ['aws', 'secretsmanager', 'restore-secret', '--secret-id', "it's"] };
  await storeFindings(home, 'App', ACCOUNT, [
    { logicalId: 'Api', physicalId: 'api', dependants },
    { logicalId: 'Jobs', physicalId: 'jobs', verdict: 'modified', differences },
    {
      logicalId: 'Reader',
      physicalId: 'reader',
      verdict: 'dependency-missing',
      missing,
      cureSteps: [['Bring db back first: ', '`', restore, '`', '. Then deploy.']],
    },
  ]);
  const queues = Array.from({ length: 50 }, (_, n) => ({ logicalId: `Queue${n}`, physicalId: `queue-${n}-name` }));
  await storeFindings(home, 'App2', ACCOUNT, queues);
}

it('lists every dependant in full on a phone, shows whitespace, and sets a command apart from its sentence', async () => {
  const home = scratchFolder();
  await storeLongLists(home);
  const { page, problems, screenshot } = await openReport(home, PHONE);
  await page.getByLabel('Stack').selectOption('App');
  for (const name of ['App › Jobs', 'App › Reader']) await page.getByText(name).click();
  for (const left of [25, 5]) await page.getByRole('button', { name: `Show more (${left} left)` }).click();
  await expect.poll(() => focused(page)).toMatch(/^PaymentsApiDeployment40StageProdPermission/);
  expect(new Set(await page.locator('.dependants li').allInnerTexts()).size).toBe(45);
  expect(await page.locator('svg').count()).toBe(0);

  const live = page.locator('[data-heading=Live] .value');
  expect((await live.allInnerTexts()).slice(0, 2)).toEqual(['"a\\u00a0b"', '"a  b "']);
  const marks = (spaces) => spaces.map((space) => getComputedStyle(space, '::before').content);
  expect(await live.nth(1).locator('.space').evaluateAll(marks)).toEqual(['"·"', '"·"', '"·"']);
  expect(await page.locator('.steps p, .steps code').allInnerTexts()).toEqual([
    'Bring db back first:',
    `aws secretsmanager restore-secret --secret-id 'it'"'"'s'`,
    'Then deploy.',
  ]);
  await screenshot('lists-phone');
  expect(await unreadableIn(page)).toEqual([]);
  expect(problems).toEqual([]);
});

it('keeps the filters and the list in agreement after Back, Forward and a reload', async () => {
  const home = scratchFolder();
  await storeLongLists(home);
  const { page, problems } = await openReport(home);
  const state = async () => [
    await page.getByLabel('Stack').inputValue(),
    await page.getByLabel('Search').inputValue(),
    await page.locator('output').innerText(),
  ];
  await page.getByLabel('Stack').selectOption('App');
  await expect.poll(state).toEqual(['App', '', '3 of 53']);
  await page.getByLabel('Stack').selectOption('App2');
  await page.getByLabel('Search').pressSequentially('queue4');
  await expect.poll(state).toEqual(['App2', 'queue4', '11 of 53']);
  await page.goBack();
  await expect.poll(state).toEqual(['App', '', '3 of 53']);
  await page.goForward();
  await page.reload();
  await expect.poll(state).toEqual(['App2', 'queue4', '11 of 53']);
  await page.goto('about:blank');
  await page.goBack();
  await expect.poll(state).toEqual(['App2', 'queue4', '11 of 53']);

  await page.goto(page.url().replace(/#.*/, '#stack=Mended&constructor=x'));
  await expect.poll(state).toEqual(['Mended', '', '0 of 53']);
  expect(await page.locator('#findings').innerText()).toContain('No finding matches');
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect.poll(state).toEqual(['', '', '53 of 53']);

  // The second press takes the button away, and the focus must not go with it.
  const summaries = page.locator('summary');
  for (const [left, first] of [
    [33, 20],
    [13, 40],
  ]) {
    await page.getByRole('button', { name: `Show more (${left} left)` }).press('Enter');
    await expect.poll(() => focused(page)).toBe(await summaries.nth(first).innerText());
  }
  expect(problems).toEqual([]);
});

it('prints everything that the screen folds away, and then folds it again', async () => {
  const home = scratchFolder();
  await storeLongLists(home);
  const { page, problems } = await openReport(home);
  await page.evaluate(() =>
    addEventListener('beforeprint', () => {
      window.printed = document.querySelector('main').textContent;
    }),
  );
  await page.pdf({ path: process.env.SCREENSHOTS && join(process.env.SCREENSHOTS, 'print.pdf') });
  const printed = await page.evaluate(() => window.printed);
  expect(printed.match(/queue-\d+-name/g)).toHaveLength(50);
  for (const last of ['PaymentsApiDeployment44', 'Tags.Team11.Key', 'restore-secret']) expect(printed).toContain(last);
  expect(printed).not.toContain('Show more');
  expect([await page.locator('details').count(), await page.locator('details[open]').count()]).toEqual([20, 1]);
  await page.emulateMedia({ media: 'print', colorScheme: 'dark' });
  expect(await page.locator('button:visible, select:visible').count()).toBe(0);
  expect(await page.evaluate(() => getComputedStyle(document.body).color)).toBe('rgb(27, 33, 41)');
  expect(problems).toEqual([]);
});

it('says so in each section when nothing is stored, and when the file is damaged', async () => {
  const { page, problems, screenshot, file } = await openReport(scratchFolder());
  await screenshot('empty');
  const empty = await page.locator('section:has(.empty)').evaluateAll((sections) => sections.map(({ id }) => id));
  expect(empty).toEqual(['deadlines', 'stuck', 'operations', 'findings', 'coverage']);
  expect(problems).toEqual([]);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(id="data">.{40}).{8}/, '$1'));
  await page.reload();
  expect(await page.locator('.warning').innerText()).toContain('could not be opened');
});
