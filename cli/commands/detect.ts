import { UnwedgeError } from '../../core/model/errors.ts';
import type { ScanResult } from '../../core/scan/report.ts';
import type { Invocation } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';
import { withCommands } from '../render/consent-commands.ts';
import { scanLines } from '../render/scan.ts';
import { viewOf } from '../render/view.ts';
import { readIgnoreRules, select } from '../selection.ts';

const FAIL_CODES: Record<ScanResult, number> = {
  'no-drift-detected': EXIT.done,
  'scan-incomplete': EXIT.incomplete,
  'drift-findings': EXIT.driftOrBlocked,
};

interface DetectOptions {
  stack?: string[];
  fail?: boolean;
  properties?: boolean;
  native?: boolean;
  stackSet?: string[];
  config?: string;
}

export async function detect(invocation: Invocation<DetectOptions>): Promise<Outcome> {
  const { api, config, properties, native, stackSet: stackSets } = invocation.options;
  if (api && (native || stackSets || config)) {
    throw new UnwedgeError('BadInput', '--native, --stack-set and --config are for a scan from here.', {
      cure: 'Leave out --api.',
    });
  }
  const exitCodeOf = (result: ScanResult) => (invocation.options.fail ? FAIL_CODES[result] : EXIT.done);
  if (api && invocation.args.length === 0 && !invocation.options.stack) {
    invocation.terminal.progress('Scanning the fleet');
    const { result, ...outcome } = await (await import('./detect-fleet.ts')).detectFleet(api, invocation.options);
    return { ...outcome, exitCode: exitCodeOf(result) };
  }
  const ignore = config === undefined ? undefined : await readIgnoreRules(config);
  const { backend, request } = await select(invocation);
  const report = await backend.detect({ ...request, properties, native, stackSets, ignore });
  const view = viewOf(invocation.options);
  return {
    json: withCommands(report, view),
    lines: () => scanLines(report, view),
    exitCode: exitCodeOf(report.result),
  };
}
