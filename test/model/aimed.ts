import { randomCase } from './random-case.ts';
import { mentions } from './random-stack.ts';

const LAST_SEED = 20_000;

/** The random cases that suit, once the `aimed` parts have been set by hand. */
export function* casesLike({ suits, aimed }) {
  for (let seed = 1; seed <= LAST_SEED; seed++) {
    const plan = { ...randomCase(seed), ...aimed };
    if (suits(plan)) yield plan;
  }
}

export const outputReads = ({ template }, id) => mentions(template.Outputs ?? {}, [id]);
export const isPlain = ({ trap, parent, isImported }) => trap === 'none' && !parent && !isImported;
export const losesOnly = (plan, id) => plan.deleted.join() === id;
export const rebuildsGroup = (plan) => isPlain(plan) && losesOnly(plan, 'Group') && plan.template.Resources.Ingress;
/** A new key in the nested stack would replace the root's file system. */
export const losesVaultsKey = (plan) =>
  plan.parent === 'Vault' &&
  plan.trap === 'none' &&
  !plan.isImported &&
  losesOnly(plan, 'Key') &&
  !plan.template.Resources.Disk;
export const hasDiskAndTable = (plan) => isPlain(plan) && plan.template.Resources.Disk && plan.template.Resources.Table;
export const forgetsReadData = (plan) =>
  isPlain(plan) && ['Table', 'Bucket', 'Queue'].some((id) => losesOnly(plan, id) && outputReads(plan, id));

/** Nothing goes wrong but the deletion. */
export const CALM = {
  switches: {},
  mishaps: [],
  soft: [],
  namesakes: false,
  failedDeploy: false,
  scanFault: undefined,
  wrongConsent: undefined,
  failingUpdate: undefined,
  afterwards: 'nothing',
};
export const FORGETS = { ...CALM, liking: 'forget', converge: 'deploy' };
export const CURES = { ...CALM, liking: 'back' };
export const struckBy = (kind, when) => ({ mishaps: [{ kind, steps: 0, side: 'after', ...when }] });
