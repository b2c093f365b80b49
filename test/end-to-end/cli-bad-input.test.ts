import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { deploy } from '../support/stacks.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
  await deploy(sandbox, 'Orders', { Resources: { Alerts: { Type: 'AWS::SNS::Topic' } } });
});
afterAll(() => sandbox.close());

const noCredentials = { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined };
const withTemplate = ['preflight', 'Orders', '--template', 'file'];

describe('bad input to the command line', () => {
  it.each([
    ['no credentials', ['detect'], /No usable AWS credentials/, { env: noCredentials }],
    ['an unknown profile', ['detect', '--profile', 'nobody'], /credentials/, { env: noCredentials }],
    [
      'no region',
      ['detect'],
      /No AWS region is set/,
      { env: { AWS_REGION: undefined, AWS_DEFAULT_REGION: undefined } },
    ],
    ['a misspelt region', ['detect', '-r', 'London'], /not an AWS region/],
    ['another account', ['repair', '--account', '999999999999'], /not 999999999999/],
    ['an unknown stack', ['repair', '--stack', 'Ordres'], /Ordres/],
    ['an empty stack name', ['repair', '--stack', ''], /empty/],
    ['an unknown flag', ['detect', '--fial'], /Unknown option '--fial' \(Did you mean --fail/],
    ['control characters', ['detect', '--a\u001b[2J\rb'], /'--a\\u001b\[2J\\u000db'/],
    ['an unknown command', ['detcet'], /Unknown command/],
    ['a flag without its value', ['repair', '--remediate'], /argument missing/],
    ['a consent without a verb', ['repair', '--remediate', 'queue'], /not NAME=VERB/],
    ['an unknown converge', ['repair', '--converge', 'later'], /deploy, now/],
    ['an unknown operation', ['resume', '0123456789abcdef'], /no operation/],
    ['a folder that is no assembly', ['detect', './cdk.out'], /manifest\.json/],
    ['a missing template', withTemplate, /no such file/],
    ['a template in UTF-16', withTemplate, /UTF-8/, { file: Buffer.from('\ufeffResources: {}', 'utf16le') }],
    ['a malformed template', withTemplate, /line 2/, { file: 'Resources:\n\t- ]' }],
    ['a huge template', withTemplate, /over the limit/, { file: ' '.repeat(4_000_001) }],
    ['an API in the clear', ['findings', '--api', 'http://unwedge.invalid'], /https/],
    ['a closed endpoint', ['detect'], /no answer/, { env: { AWS_ENDPOINT_URL: 'http://127.0.0.1:9' } }],
  ])('answers %s with one line and no write', async (_, args, message, { env, file } = {}) => {
    const [home, cwd] = [scratchFolder(), scratchFolder()];
    if (file) writeFileSync(join(cwd, 'file'), file);
    const callsBefore = sandbox.calls.length;
    const { code, stdout, stderr } = await runCli(sandbox, args, { home, cwd, env });
    expect(stderr).toMatch(/^unwedge: [^\n]+\n$/);
    expect(stderr).toMatch(message);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(sandbox.calls.slice(callsBefore).filter((call) => call.write)).toEqual([]);
    expect(readdirSync(home)).toEqual([]);
  });

  it('is one object under --json, even when the command line does not parse', async () => {
    const { code, json } = await runCli(sandbox, ['detect', '--fial', '--json']);
    expect(code).toBe(1);
    expect(json()).toMatchObject({ result: 'error', error: { code: 'BadInput' } });
  });
});
