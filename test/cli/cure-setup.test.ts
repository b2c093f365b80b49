import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { withSetupInCures } from '../../cli/cure-setup.ts';
import { inlineCommand, prose, proseCure } from '../../core/model/cure.ts';
import { command, defer, repairCommand } from '../../core/model/deferrals.ts';
import { shellCommand } from '../../core/model/shell.ts';
import { deferralSchema } from '../../core/model/ticket.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

afterEach(() => vi.unstubAllEnvs());

const subject = { stackId: 'arn:aws:cloudformation:eu-west-1:222222222222:stack/App/1' };
const REPAIR = '$ unwedge repair --stack App --region eu-west-1 --account 222222222222';
const api = 'https://hub.example';

const overTheWire = (deferral) => deferralSchema.parse(JSON.parse(JSON.stringify(deferral)));

function throughHub(reason) {
  const cure = [repairCommand(subject), command(subject, 'aws', 'cloudformation', 'list-exports')];
  const report = { account: '222222222222', deferrals: [overTheWire(defer(subject, reason, '', cure))] };
  return withSetupInCures(report, { api, profile: 'hub' }).deferrals[0].cure;
}

it('gives the profile to each command of a cure, and changes no name or other field', () => {
  const key = "it's: aws s3 ls --region x `aws s3 ls --region y`";
  const upload = ['aws', 's3api', 'put-object', '--key', key];
  const cure = prose`Run ${inlineCommand('eu-west-1', ...upload)}, as \`unwedge repair\` cannot.`;
  const argv = [...upload, '--region', 'eu-west-1', '--profile', 'my prod'];
  expect(withSetupInCures({ evidence: REPAIR, ...proseCure(cure) }, { profile: 'my prod' })).toEqual({
    evidence: REPAIR,
    cure: `Run \`${shellCommand(...argv)}\`, as \`unwedge repair\` cannot.`,
    cureSteps: [['Run ', '`', { argv }, '`', ', as `unwedge repair` cannot.']],
  });
});

it('takes no text for a command, and opens a cure that was stored as text alone', () => {
  const cure = [`Bring back x: ${REPAIR.slice(2)}`, REPAIR];
  const stored = overTheWire({ stackName: 'App', reason: 'stack-busy', explanation: '', cure });
  expect(withSetupInCures(stored, { profile: 'prod' }).cure).toEqual(cure);
  const fresh = defer(subject, 'stack-busy', '', [cure[0], repairCommand(subject)]);
  expect(withSetupInCures(fresh, { profile: 'prod' }).cure).toEqual([cure[0], `${REPAIR} --profile prod`]);
});

it("sends a cure back through the hub to the stack's account, and keeps the hub's profile from the AWS CLI", () => {
  expect(throughHub('stack-busy')).toEqual([
    `${REPAIR} --profile hub --api ${api}`,
    '$ aws cloudformation list-exports --region eu-west-1',
  ]);
});

it('leaves the hub out of a cure that only the CLI can carry out', () => {
  expect(throughHub('no-service-role')[0]).toBe(REPAIR);
  vi.stubEnv('UNWEDGE_API', api);
  expect(throughHub('no-service-role')[0]).toBe(`${REPAIR} --api ''`);
});

it('prints the profile of the run that reads a cure, and stores none', async () => {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  await deploy(sandbox, 'App', { Resources: { Jobs: { Type: 'AWS::SQS::Queue' } } });
  await deleteOutOfBand(sandbox, 'App', 'Jobs');
  const home = scratchFolder();
  const { accessKeyId, secretAccessKey } = sandbox.connection().credentials;
  // The keys in the environment are another account's, so the stack is found only if the profile outranks them.
  const env = { ...sandbox.env('222222222222'), AWS_SHARED_CREDENTIALS_FILE: join(home, 'credentials') };
  const profile = `[prod]\naws_access_key_id=${accessKeyId}\naws_secret_access_key=${secretAccessKey}\n`;
  writeFileSync(env.AWS_SHARED_CREDENTIALS_FILE, profile);
  async function cli(...args) {
    const { stdout, stderr } = await runCli(sandbox, args, { home, env });
    expect(stderr).toBe('');
    return stdout;
  }

  const cure = 'unwedge repair --stack App --region us-east-1';
  expect(await cli('detect', '--profile', 'prod')).toContain(
    `  ${cure} --profile prod --account 111111111111 --approve `,
  );
  expect(await cli('preflight', '--profile', 'prod')).toContain(`$ ${cure} --account 111111111111 --profile prod\n`);
  expect(await cli('findings')).toContain(`with: ${cure} --account 111111111111\n`);
});
