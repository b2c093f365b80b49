import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../scripts/bundle.ts';

const meets =
  (kind, when = (_mishap) => true) =>
  (plan) =>
    plan.mishaps.some((mishap) => mishap.kind === kind && when(mishap));
/** These take further writes once they are created. */
const losesConfigured = ({ deleted }) => deleted.some((id) => ['Logs', 'Bucket'].includes(id));
const hasTrap = (trap) => (plan) => plan.trap === trap && plan.valueMoves;

/** Guards of the product, each as the edit that takes it out. `suits` picks the cases in which it can matter. */
export const GUARDS = [
  {
    promise: 1,
    name: 'a secret is described, never read',
    file: 'adapters/probes/secrets-manager.ts',
    edit: [/\bDescribeSecretCommand\b/g, 'GetSecretValueCommand'],
    suits: (plan) => plan.deleted.includes('Secret'),
  },
  {
    promise: 2,
    name: 'a failed probe confirms nothing',
    file: 'core/scan/judge.ts',
    edit: ['unconfirmed(presence.cause, presence.evidence)', "{ kind: 'finding', verdict: 'confirmed', evidence: '' }"],
    suits: (plan) => plan.scanFault,
  },
  {
    promise: 3,
    name: 'a failed probe is reported',
    file: 'core/scan/judge.ts',
    edit: ['unconfirmed(presence.cause, presence.evidence)', "{ kind: 'sound' }"],
    suits: (plan) => plan.scanFault,
  },
  {
    promise: 4,
    name: 'every name needs a verdict of accepted',
    file: 'core/plans/consent/review.ts',
    edit: ['isComplete: verdicts.every(', 'isComplete: verdicts.some('],
    suits: (plan) => plan.wrongConsent === 'surplus',
  },
  {
    promise: 4,
    name: 'only an approver consents',
    file: 'core/plans/consent/submit.ts',
    edit: ['!ports.isApprover(consent.approver)', 'false'],
    suits: (plan) => plan.wrongConsent === 'stranger',
  },
  {
    promise: 5,
    name: "the change set's rows are held against the plan",
    file: 'core/repair/gate.ts',
    edit: ['departures(rows, draft.expected)', '[]'],
    suits: hasTrap('macro'),
  },
  {
    promise: 5,
    name: 'an SSM value that moved stops the update',
    file: 'core/repair/gate.ts',
    edit: ['moved.length > 0', 'false'],
    suits: (plan) => hasTrap('ssm-reference')(plan) && plan.switches.changeSetShowsMovedSsmReference === false,
  },
  {
    promise: 5,
    name: 'a template that may have lost characters is not sent back',
    file: 'core/repair/templates.ts',
    edit: ['places.length > 0', 'false'],
    suits: (plan) => plan.trap === 'non-ascii' && plan.switches.changeSetHidesLostCharacters,
  },
  {
    promise: 6,
    name: 'absence is proved again before the execution',
    file: 'core/repair/gate.ts',
    edit: ['edit.prove()', 'undefined'],
    suits: (plan) => meets('come back')(plan) && plan.converge === 'now',
  },
  {
    promise: 6,
    name: "a resource without the operation's tag is left alone",
    file: 'adapters/remedies/remedies.ts',
    edit: ['tags[OPERATION_TAG] !== operationId', 'false'],
    suits: (plan) =>
      losesConfigured(plan) && meets('come back', ({ writes, steps }) => writes === 0 && steps > 20)(plan),
  },
  {
    promise: 6,
    name: 'a recoverable secret is removed only under Retain',
    file: 'core/plans/tickets/items.ts',
    edit: ["'what-is-recoverable';", "'nothing';"],
    suits: (plan) =>
      plan.soft.includes('Secret') &&
      plan.converge === 'deploy' &&
      JSON.stringify(plan.template.Outputs ?? {}).includes('Secret'),
  },
  {
    promise: 6,
    name: 'the pre-flight blocks the removal of what has come back',
    file: 'core/preview/preflight/rules.ts',
    edit: ["isRetained || (fate === 'kept' && !facts.danger)", 'true'],
    suits: (plan) => plan.afterwards === 'come back' && plan.converge === 'deploy' && plan.template.Outputs,
  },
  {
    promise: 7,
    name: 'a worker is fenced before each write',
    file: 'adapters/remedies/recreator.ts',
    edit: ['await fence();', ''],
    suits: ({ deleted }) => deleted.join() === 'Logs',
    // Only a takeover at the very last read before a write needs the fence, and few random cases have one.
    aimed: { mishaps: [{ kind: 'takeover', writes: 1, steps: 1, side: 'after' }] },
  },
  {
    promise: 7,
    name: 'an update is journalled as sent before it is sent',
    file: 'core/repair/gate.ts',
    edit: ['await step.record({ update: { ...update, sent: true } });', ''],
    suits: meets('crash'),
  },
  {
    promise: 8,
    name: "another's change set stops the update",
    file: 'core/repair/gate.ts',
    edit: [/await clearTheWay\(step, [\w.]+\);/g, ''],
    suits: meets('waiting change set'),
  },
  {
    promise: 8,
    name: "another machine's marker defers the repair",
    file: 'core/plans/tickets/markers.ts',
    edit: ['return deferrals;', 'return [];'],
    suits: (plan) => plan.afterwards === 'another machine' && plan.converge === 'deploy',
  },
  {
    promise: 8,
    name: 'an open operation holds its lock',
    file: 'core/records/locks.ts',
    edit: [/!isClosed\(\w+\.phase\)/g, 'false'],
    suits: meets('rival consent'),
  },
  {
    promise: 9,
    name: "AWS's error text stays in the adapter",
    file: 'adapters/aws/errors.ts',
    edit: ['failed (${code})', 'failed (${cause.message})'],
    suits: (plan) => plan.mishaps.some(({ kind, times }) => kind === 'fail' && times > 2),
  },
];

/** A copy of the product without the guard. The source on disk stays as it is. */
export async function productWithout({ file, edit: [guard, replacement] }, folder) {
  const outfile = join(folder, 'product.mjs');
  const path = join(ROOT, file);
  const source = await readFile(path, 'utf8');
  const contents = source.replace(guard, () => replacement);
  if (contents === source) throw new Error(`${file} no longer holds ${guard}`);
  const withoutGuard = {
    name: 'without-guard',
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, (module) => (module.path === path ? { contents, loader: 'ts' } : undefined)),
  };
  const entryPoints = [join(ROOT, 'test/model/product.ts')];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    plugins: [withoutGuard],
  });
  return import(outfile);
}
