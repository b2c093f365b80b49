import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { fileStore } from '../../adapters/store/file-store.ts';
import { findingsRecords } from '../../core/records/findings.ts';
import { runCli, scratchFolder } from '../support/product.ts';

export const PHONE = { width: 360, height: 800 };

let browser;
beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath });
});
afterAll(() => browser.close());

/** Writes the report with the CLI and opens it. Any request, dialog or script error is a problem. */
export async function openReport(home, viewport = { width: 1280, height: 900 }, args = []) {
  const file = join(scratchFolder(), 'report.html');
  expect((await runCli(undefined, ['report', '--html', file, ...args], { home })).code).toBe(0);
  const page = await browser.newPage({ viewport, offline: true, permissions: ['clipboard-read', 'clipboard-write'] });
  onTestFinished(() => page.close());
  const problems = [];
  page.on('request', (request) => request.isNavigationRequest() || problems.push(request.url()));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  await page.goto(pathToFileURL(file).href);
  await page.locator('h1').waitFor();
  const screenshot = (name) =>
    process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  return { page, problems, screenshot, file };
}

export const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

export function storeFindings(home, stackName, account, findings) {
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

/** Elements that reach past the screen's edge, or whose text is too small to read. */
export const unreadableIn = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('main *')]
      .filter((element) => element.checkVisibility() && element.textContent.trim())
      .filter((element) => {
        const { right, height } = element.getBoundingClientRect();
        return right > document.documentElement.clientWidth || height < 11;
      })
      .map((element) => element.outerHTML.slice(0, 80)),
  );
