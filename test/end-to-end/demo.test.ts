import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';

it('npm start tells the whole story, whatever AWS settings the shell has', async () => {
  const env = { ...process.env, AWS_PROFILE: 'no-such-profile', AWS_REGION: 'eu-north-1' };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'scripts/demo/main.ts'], {
    env,
  });
  expect(stdout).toMatch(
    /UPDATE_FAILED.*confirmed.*HTTP 422.*HTTP 409.*approved.*verifying → completed.*flip-applied.*UPDATE_COMPLETE.*completed.*unwedge-report.html/s,
  );
  expect(stderr).toBe('');
}, 240_000);
