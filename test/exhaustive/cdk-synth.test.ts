import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/product.ts';

const synth = (...args) => promisify(execFile)('npx', ['cdk', 'synth', '--quiet', '--strict', ...args]);

it('cdk synth works offline with no configuration, from bundles that it has just built', async () => {
  const out = scratchFolder();
  await synth('--output', out);
  writeFileSync('dist/functions/consent/index.mjs', 'stale');
  await synth('--output', out);
  const { Resources } = JSON.parse(readFileSync(join(out, 'Unwedge.template.json'), 'utf8'));
  const [, { Metadata }] = Object.entries(Resources).find(([id]) => id.startsWith('HubApiconsentFunction'));
  expect(readFileSync(join(out, Metadata['aws:asset:path'], 'index.mjs'), 'utf8')).toContain('NotAnApprover');
}, 300_000);

it('cdk synth refuses a wrong configuration with its line, and no stack trace', async () => {
  const file = join(scratchFolder(), 'fleet.yaml');
  writeFileSync(file, 'regions: [eu-west-1]\napprover: []\n');
  const { stderr } = await synth('--output', scratchFolder(), '--context', `config=${file}`).catch((error) => error);
  expect(stderr).toContain('fleet.yaml, line 2: approver is not a known key');
  expect(stderr).not.toMatch(/^\s+at /m);
}, 300_000);

it("cdk synth takes the manual's configuration and context for an organisation", async () => {
  const blockOf = (language) =>
    readFileSync('docs/deploying.md', 'utf8').split(`\`\`\`${language}\n`)[1].split('```')[0];
  const out = scratchFolder();
  const config = join(scratchFolder(), 'unwedge.yaml');
  writeFileSync(config, blockOf('yaml'));
  const context = { config, ...JSON.parse(blockOf('json')) };
  await synth('--output', out, ...Object.entries(context).flatMap(([key, value]) => ['-c', `${key}=${value}`]));
  const textOf = (stack) => readFileSync(join(out, `${stack}.template.json`), 'utf8');
  expect(textOf('UnwedgeStackSet')).toContain('AWS::CloudFormation::StackSet');
  expect(textOf('Unwedge')).toContain(context.forensicsKeyArn);
  for (const stack of ['Unwedge', 'UnwedgeMember']) expect(textOf(stack)).toContain(context.permissionsBoundaryName);
}, 300_000);
