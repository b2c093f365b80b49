import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { fileStore } from '../../adapters/store/file-store.ts';
import { coverageRecords, placeGap } from '../../core/hub/scans/coverage.ts';
import { EMPTY_TALLY } from '../../core/hub/scans/tally.ts';
import { findingsRecords } from '../../core/records/findings.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

let browser;
beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath });
});
afterAll(() => browser.close());

/** Writes the report with the CLI and opens it. Any request, dialog or script error is a problem. */
async function openReport(home, viewport = { width: 1280, height: 900 }) {
  const file = join(scratchFolder(), 'report.html');
  expect((await runCli(undefined, ['report', '--html', file], { home })).code).toBe(0);
  const page = await browser.newPage({ viewport, offline: true });
  onTestFinished(() => page.close());
  const problems = [];
  page.on('request', (request) => request.isNavigationRequest() || problems.push(request.url()));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  await page.goto(pathToFileURL(file).href);
  const screenshot = (name) =>
    process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  return { page, problems, screenshot };
}

const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

function storeFindings(home, stackName, account, findings) {
  const stackId = `arn:aws:cloudformation:eu-west-1:${account}:stack/${stackName}/1`;
  const shared = { account, region: 'eu-west-1', stackId, stackName, stackPath: stackName, rootStackId: stackId };
  const usual = {
    verdict: 'confirmed',
    resourceType: 'AWS::SQS::Queue',
    evidence: 'Gone',
    dependants: [],
    firstSeenAt: inDays(-3),
  };
  return findingsRecords(fileStore(home)).put(stackId, {
    findings: findings.map((own) => ({ ...shared, ...usual, ...own })),
  });
}

it('shows what a real scan found: the deadline, the dependants and the coverage', async () => {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  const home = scratchFolder();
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

  const { page, problems, screenshot } = await openReport(home);
  await screenshot('large');
  const count = () => page.locator('output').innerText();
  expect(await count()).toBe('10,000 of 10,000');
  expect(await page.locator('#deadlines tbody tr').first().innerText()).toContain('Stack198');
  expect(await page.locator('#coverage tbody tr').first().innerText()).toMatch(
    /777777777777[\s\S]*never[\s\S]*not-enrolled/,
  );
  await page.getByLabel('Verdict').selectOption('confirmed');
  await expect.poll(count).toBe('2,500 of 10,000');
  await page.getByLabel('Account').selectOption('222222222222');
  await expect.poll(count).toBe('500 of 10,000');
  await page.locator('#findings').getByRole('button').click();
  await expect.poll(() => page.locator('details').count()).toBe(40);
  await page.getByLabel('Search').fill('NAME-22-49');
  await expect.poll(count).toBe('1 of 10,000');
  expect(problems).toEqual([]);
});

it('shows a place whose scan was denied, and vouches for nothing that it could not read', async () => {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  const home = scratchFolder();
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
  expect(await page.locator('#coverage').innerText()).toMatch(/eu-west-1\s+never\s+access-denied/);
  expect(problems).toEqual([]);
});
