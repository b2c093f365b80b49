import './demo/offline.ts';
import type { Addition } from '../sandbox/commands/serve.ts';
import { createServiceRole } from '../sandbox/commands/service-role.ts';
import type { Sandbox } from '../sandbox/start.ts';
import { synthesizedService } from './demo/assembly.ts';
import { deployHub, TRIAL_CONFIG } from './demo/hub.ts';

// Short enough that nobody waits, and long enough that a repair does not spin while SQS holds a name for a minute.
const LONGEST_WAIT_MS = 500;

export async function addHub(sandbox: Sandbox): Promise<Addition> {
  process.stderr.write('Building the hub and deploying it into the sandbox.\n');
  const { url } = await deployHub(sandbox, await synthesizedService(TRIAL_CONFIG));
  await createServiceRole(sandbox.connection());
  sandbox.runtime.setLongestWait(LONGEST_WAIT_MS);
  return {
    variables: { UNWEDGE_API: url },
    notes: [
      'The hub is running. With UNWEDGE_API set, `npx unwedge` works through it, and you are its approver.',
      'The deploy command gives each stack a service role, which the hub needs to update it.',
      'The hub hears of deletions and failed deploys, but runs nothing on a schedule. To call its API yourself:',
      '',
      '  curl --aws-sigv4 "aws:amz:$AWS_REGION:execute-api" -u "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" "$UNWEDGE_API/tickets"',
    ],
  };
}
