import { openCloud } from '../../adapters/aws/cloud.ts';
import { signIn } from '../../adapters/aws/identity.ts';
import { createLimiter } from '../../adapters/aws/limiter.ts';
import type { Connection } from '../../adapters/aws/session.ts';
import { shareOf } from '../../adapters/aws/shares.ts';
import { fileStore } from '../../adapters/store/file-store.ts';
import type { Store } from '../../core/model/ports/store.ts';
import { scan } from '../../core/scan/scan.ts';
import { modelClock, timed } from '../model.ts';

export interface ScanOptions {
  speed: number;
  stacks?: string[];
  properties?: boolean;
  /** Turns lists and batches off, to count what they save. */
  singly?: boolean;
}

/** A scan as the CLI makes it, with its store under `home`. */
export async function scanOnce(connection: Connection, home: string, { speed, singly, ...request }: ScanOptions) {
  const files = fileStore(home);
  let writes = 0;
  const store: Store = {
    ...files,
    put(...input) {
      writes++;
      return files.put(...input);
    },
  };
  const clock = modelClock(speed);
  const cpuBefore = process.cpuUsage();
  const { result, seconds } = await timed(speed, async () => {
    const { session } = await signIn(connection, createLimiter(clock, shareOf(undefined, clock)));
    const cloud = openCloud(session);
    const prober = singly ? { survey: () => cloud.prober.survey() } : cloud.prober;
    return scan(request, { cloud: { ...cloud, prober }, store, clock });
  });
  const { user, system } = process.cpuUsage(cpuBefore);
  const { findings, notChecked } = result;
  const peakMegabytes = process.resourceUsage().maxRSS / 1024;
  return { findings, notChecked, seconds, writes, cpuSeconds: (user + system) / 1e6, peakMegabytes };
}

/** Answers once this process has started. */
export const loaded = () => true;
