import pMap from 'p-map';
import { isRecreatableByName, unsupportedProperties } from '../catalog/remedies.ts';
import type { Finding } from '../model/finding.ts';
import { findingKey } from '../model/finding.ts';
import type { OperationItem } from '../model/operation.ts';
import { isoNow } from '../model/ports/clock.ts';
import { stackLabelsOf } from '../model/stack-labels.ts';
import { Halt } from '../plans/halt.ts';
import { blueprintsOf } from '../plans/tickets/blueprints.ts';
import { examineNamesake } from '../plans/tickets/namesakes.ts';
import { findingsRecords } from '../records/findings.ts';
import { isResolved } from '../template/unresolved.ts';
import { creationOf } from './bring-back.ts';
import { loadUnchanged, probeItems, staleTicket } from './evidence.ts';
import { itemsOnRoute } from './next-in-line.ts';
import type { Step, StepResult } from './step.ts';

/** Writes nothing to AWS: from now on the journal says that the namesake is the stack's own. */
export async function adopt(step: Step): Promise<StepResult> {
  const { operation } = step;
  const items = itemsOnRoute(operation.items, 'adopt');
  const deployed = await loadUnchanged(step);
  const blueprints = blueprintsOf(deployed);
  const answers = await probeItems(step, items);
  const modified: Finding[] = [];

  async function adopted(item: OperationItem): Promise<OperationItem> {
    const { logicalId, resourceType, physicalId, facts } = item;
    const { differences, caution, obstacle } = await examineNamesake(item, facts, deployed, step);
    if (obstacle) throw new Halt('end', obstacle);
    if (caution && !facts.caution) throw staleTicket(operation, logicalId);
    if (differences?.length) {
      modified.push({
        ...stackLabelsOf(operation),
        ...{ rootStackId: operation.rootStackId, logicalId, resourceType, physicalId, differences },
        verdict: 'modified',
        evidence: `The template was compared with a Cloud Control read when operation ${operation.id} adopted it.`,
        dependants: [],
        firstSeenAt: isoNow(step.clock),
      });
    }
    // Its own service is asked too: Cloud Control may be denied, and leaves some settings out.
    const blueprint = blueprints.get(logicalId);
    const isSettable =
      blueprint &&
      isRecreatableByName(blueprint.type) &&
      isResolved(blueprint.properties) &&
      unsupportedProperties(blueprint).length === 0;
    return {
      ...item,
      progress: 'done',
      madeAt: creationOf(answers.get(logicalId)),
      differences: differences?.map(({ path, fingerprint, source }) => ({ path, fingerprint, source })),
      lacks: isSettable ? await step.cloud.remedies.unfinished(blueprint) : undefined,
    };
  }
  const judged = await pMap(operation.items, (item) => (items.includes(item) ? adopted(item) : item), {
    concurrency: 10,
  });
  await openFindings(step, modified);
  await step.record({ items: judged });
  return 'done';
}

/** They stay open, like any changed property, until a scan that compares properties closes them. */
async function openFindings({ store, operation }: Step, findings: Finding[]): Promise<void> {
  if (findings.length === 0) return;
  const keys = new Set(findings.map(findingKey));
  await findingsRecords(store).update(operation.stackId, (record) => ({
    ...record,
    findings: [...(record?.findings ?? []).filter((one) => !keys.has(findingKey(one))), ...findings],
  }));
}
