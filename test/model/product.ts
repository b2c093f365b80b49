// All of the product that the model runs. It is one module so that a copy can be built with a guard taken out.
export { openRepairCloud } from '../../adapters/aws/repair-cloud.ts';
export { UnwedgeError } from '../../core/model/errors.ts';
export { submitConsent } from '../../core/plans/consent/submit.ts';
export { preflight } from '../../core/preview/preflight/preflight.ts';
export { repairStacks } from '../../core/repair/repair-stacks.ts';
export { abandon, drive, resume } from '../../core/repair/resume.ts';
export { scan } from '../../core/scan/scan.ts';
