import { preflight } from '../../../core/preview/preflight/preflight.ts';
import { listOperations, readOperation } from '../../../core/records/operations.ts';
import { repairStacks } from '../../../core/repair/repair-stacks.ts';
import { abandon, resume } from '../../../core/repair/resume.ts';
import { scan } from '../../../core/scan/scan.ts';
import { openProduct } from '../product.ts';

export const APPROVER = 'arn:aws:iam::111111111111:user/approver';

/**
 * Runs repairs in this process. The scenarios need only `scan`, `consent`, `resume` and `operation`, so a driver for
 * the CLI or the state machine has those four:
 * - `scan(stackName)` gives `{ findings, tickets }`
 * - `consent(stackName, { digest, remediate, converge })` gives the operation once it has no more work to do
 * - `resume(id)` does the same, and `operation(id)` only reads it.
 */
export async function inProcessDriver(sandbox, options = {}) {
  return driverOn(await openProduct(sandbox, options));
}

export function driverOn(ports) {
  const repair = (stackName, request = {}) =>
    repairStacks(
      {
        stacks: stackName ? [stackName] : [],
        remediate: [],
        digests: [],
        converge: 'deploy',
        approver: APPROVER,
        ...request,
      },
      ports,
    );
  return {
    ports,
    repair,
    scan: (stackName, scope = {}) => scan({ stacks: [stackName], ...scope }, ports),
    async consent(stackName, { digest, ...request }) {
      const properties = request.remediate.some(({ verb }) => verb === 'accept' || verb === 'revert');
      const report = await repair(stackName, { ...request, properties, digests: [digest] });
      if (report.operations.length === 0)
        throw new Error(`No operation: ${JSON.stringify([report.consents, report.deferrals])}`);
      return report.operations[0];
    },
    resume: async (operationId) => (await resume({ operationId, by: APPROVER }, ports)).operation,
    abandon: (operationId) => abandon({ operationId, by: APPROVER }, ports),
    operation: (id) => readOperation(id, ports),
    operations: async () => (await listOperations({}, ports)).items,
    preflight: (stackName, template) =>
      preflight({ stacks: [stackName], templateText: template && JSON.stringify(template) }, ports),
  };
}
