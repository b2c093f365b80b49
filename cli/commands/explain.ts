import { explain as explainStack } from '../../core/scan/stuck/explain.ts';
import { openLocalPorts } from '../backends/local-ports.ts';
import { withSetupInCures } from '../cure-setup.ts';
import type { Invocation } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { explanationLines } from '../render/explain.ts';

/** Never through the hub, even with `--api`: AWS's words can quote a secret, and only the reader's own rights may show them. */
export async function explain({ args: [stack = ''], options, terminal }: Invocation): Promise<Outcome> {
  terminal.progress('Reading the events');
  const found = await explainStack(stack, await openLocalPorts(options));
  const explanation = withSetupInCures(found, { ...options, api: undefined });
  return { json: explanation, lines: () => explanationLines(explanation, Boolean(options.verbose)) };
}
