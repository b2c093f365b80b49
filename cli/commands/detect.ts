import { UnwedgeError } from '../../core/model/errors.ts';
import type { Finding } from '../../core/model/finding.ts';
import { stateOf } from '../../core/model/finding-words.ts';
import type { ScanResult } from '../../core/scan/report.ts';
import type { ScanRequest } from '../../core/stacks/scan-request.ts';
import type { Results } from '../joined-regions.ts';
import type { Invocation } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';
import { acrossRegions, hasTarget } from '../regions.ts';
import { withCommands } from '../render/consent-commands.ts';
import { scanLines } from '../render/scan.ts';
import { scanMarkdown } from '../render/scan-markdown.ts';
import { viewOf } from '../render/view.ts';
import { readIgnoreRules, select } from '../selection.ts';
import { openChangesOf } from '../still-open.ts';
import { type Line, toned } from '../terminal.ts';

const FAIL_CODES: Record<ScanResult, number> = {
  'no-drift-detected': EXIT.done,
  'scan-incomplete': EXIT.incomplete,
  'drift-findings': EXIT.driftOrBlocked,
};

const RESULTS: Results = {
  headlines: {
    'drift-findings': 'Drift found',
    'scan-incomplete': 'The scan is incomplete',
    'no-drift-detected': 'No drift found',
  } satisfies Record<ScanResult, string>,
  ofFailure: 'scan-incomplete',
};

interface DetectOptions {
  stack?: string[];
  fail?: boolean;
  properties?: boolean;
  native?: boolean;
  stackSet?: string[];
  config?: string;
}

const exitCodeOf = (result: ScanResult, { fail }: DetectOptions) => (fail ? FAIL_CODES[result] : EXIT.done);

export async function detect(invocation: Invocation<DetectOptions>): Promise<Outcome> {
  const { api, config, native, stackSet, region } = invocation.options;
  if (api && (native || stackSet || config)) {
    throw new UnwedgeError('BadInput', '--native, --stack-set and --config are for a scan from here.', {
      cure: 'Leave out --api.',
    });
  }
  if (!api || hasTarget(invocation)) return acrossRegions(invocation, detectInRegion, RESULTS);
  const inFleet = (narrowed: typeof invocation) => detectInFleet(api, narrowed);
  return region === undefined ? inFleet(invocation) : acrossRegions(invocation, inFleet, RESULTS);
}

async function detectInFleet(api: string, { options, terminal }: Invocation<DetectOptions>): Promise<Outcome> {
  terminal.progress('Scanning the fleet');
  const { result, json, lines } = await (await import('./detect-fleet.ts')).detectFleet(api, options);
  return { json, lines, markdown: () => scanMarkdown(lines(), json.findings), exitCode: exitCodeOf(result, options) };
}

function previewOf(finding: Finding, options: Invocation['options']): Line {
  const { region, stackPath, logicalId, resourceType } = finding;
  const where = (options.regions?.length ?? 0) > 1 ? `${region} ${stackPath}` : stackPath;
  return toned('red', `${stateOf(finding)}: ${where} > ${logicalId} (${resourceType})`);
}

async function detectInRegion(invocation: Invocation<DetectOptions>): Promise<Outcome> {
  const { config, properties, native, stackSet: stackSets } = invocation.options;
  const ignore = config === undefined ? undefined : await readIgnoreRules(config);
  const { backend, request } = await select(invocation);
  const onDrift: ScanRequest['onDrift'] = (findings) => {
    for (const finding of findings) invocation.terminal.preview(previewOf(finding, invocation.options));
  };
  const report = await backend.detect({ ...request, properties, native, stackSets, ignore, onDrift });
  // A plain scan shows these, but its result answers only for what it checked, whatever the store holds.
  const openChanges = properties || native ? [] : await openChangesOf(report, backend);
  const shown = { ...report, findings: [...report.findings, ...openChanges] };
  const view = viewOf(invocation.options);
  return {
    json: { ...withCommands(report, view), openChanges },
    lines: () => scanLines(shown, view),
    markdown: () => scanMarkdown(scanLines(shown, view), shown.findings),
    caveat: openChanges.length > 0 ? 'An earlier change is still open.' : undefined,
    exitCode: exitCodeOf(report.result, invocation.options),
  };
}
