import { isCloudAssembly, readCloudAssembly } from '../../adapters/files/cloud-assembly.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { Converge } from '../../core/model/operation.ts';
import { parseNamedVerb } from '../../core/plans/consent/request.ts';
import { templatesOf } from '../deploy-inputs.ts';
import type { Results } from '../joined-regions.ts';
import type { Invocation } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';
import { phaseReporter } from '../phase-reporter.ts';
import { acrossRegions, sayIfPartOfFleet } from '../regions.ts';
import { withCommands } from '../render/consent-commands.ts';
import { repairLines } from '../render/repair.ts';
import { viewOf } from '../render/view.ts';
import { readIgnoreRules, readTemplateFile, select } from '../selection.ts';

interface RepairOptions {
  stack?: string[];
  approve?: string[];
  remediate?: string[];
  destructionConsentDigest?: string[];
  converge: Converge;
  template?: string;
  templateBucket?: string;
  properties?: boolean;
  config?: string;
  reason?: string;
  acceptDays?: number;
}

async function readDeployed(path: string) {
  return isCloudAssembly(path)
    ? { deployedTemplates: await templatesOf(await readCloudAssembly(path)) }
    : { templateText: await readTemplateFile(path) };
}

const RESULTS: Results = {
  headlines: {
    'destruction-consent-required': 'Consent is needed',
    'drift-repair-deferred': 'A repair has to wait',
    'scan-incomplete': 'The scan is incomplete',
    'no-confirmed-deletions': 'No repair is offered',
  },
  ofFailure: 'scan-incomplete',
};

export async function repair(invocation: Invocation<RepairOptions>): Promise<Outcome> {
  const { approve, remediate, destructionConsentDigest, allRegions, regions = [] } = invocation.options;
  const isConsent = Boolean(approve || remediate || destructionConsentDigest);
  if (isConsent && (allRegions || regions.length > 1)) {
    throw new UnwedgeError('BadInput', 'A consent is for one region.', {
      cure: 'Run the command that ends its ticket.',
    });
  }
  sayIfPartOfFleet(invocation);
  return isConsent ? repairInRegion(invocation) : acrossRegions(invocation, repairInRegion, RESULTS);
}

async function repairInRegion(invocation: Invocation<RepairOptions>): Promise<Outcome> {
  const { options, terminal } = invocation;
  const remediate = (options.remediate ?? []).map(parseNamedVerb);
  const given = options.template === undefined ? {} : await readDeployed(options.template);
  const { api, config, reason, acceptDays } = options;
  if (api && config)
    throw new UnwedgeError('BadInput', 'The service has its own rules.', { cure: 'Leave out --config.' });
  const ignore = config === undefined ? undefined : await readIgnoreRules(config);
  const { backend, request } = await select(invocation);
  const view = viewOf(options);
  const report = await backend.repair({
    ...request,
    properties: options.properties,
    ignore,
    remediate,
    reason,
    acceptDays,
    digests: options.destructionConsentDigest ?? [],
    approvals: options.approve,
    converge: options.converge,
    ...given,
    onPhase: phaseReporter(terminal, view),
  });
  const exitCode = report.failed ? EXIT.error : EXIT.done;
  return {
    json: withCommands(report, view),
    lines: () => repairLines(report, view, (options.regions ?? []).length > 1 ? options.region : undefined),
    exitCode: report.result === 'destruction-consent-required' ? EXIT.consentNeeded : exitCode,
  };
}
