import { type AccountTask, scanAccount } from '../core/hub/scans/scan-account.ts';
import { withOutputs } from './wiring/outputs.ts';
import { openScanner } from './wiring/scanner.ts';
import { taskHandler } from './wiring/task.ts';

// No stack is begun in the last third of the time, which is for those under way.
const SHARE_OF_TIME = 2 / 3;

const ports = withOutputs(openScanner('scan'));

export const handler = taskHandler(async ({ scanId, account }: AccountTask, context) => {
  const deadline = ports.clock.now() + context.getRemainingTimeInMillis() * SHARE_OF_TIME;
  return { scanId, account, next: await scanAccount({ scanId, account }, deadline, ports) };
});
