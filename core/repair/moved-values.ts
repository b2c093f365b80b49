import type { ChangeSet } from '../model/ports/stack-writer.ts';
import type { Stack } from '../model/stack.ts';
import { loadDeployed } from '../stacks/deployed.ts';
import { readersOfMovedValues } from '../stacks/ssm-references.ts';
import { readDocument } from '../template/document.ts';
import { parseTemplate } from '../template/parse.ts';
import { referencesIn } from '../template/references.ts';
import type { RepairCloud } from './ports.ts';

// An update fetches SSM values again, so even an unchanged template can change a resource.

/**
 * The SSM-typed parameters that would take a new value and that something uses. CDK's BootstrapVersion moves with every
 * bootstrap, but only a rule reads it.
 */
export function movedParameters(stack: Stack, changeSet: ChangeSet, templateText: string): string[] {
  const moved = stack.parameters.filter(
    ({ key, resolvedValue }) => resolvedValue !== undefined && changeSet.resolvedValues.get(key) !== resolvedValue,
  );
  if (moved.length === 0) return [];
  const sections = Object.entries(readDocument(templateText).value).filter(([name]) => name !== 'Rules');
  const used = new Set(referencesIn(sections).map(({ logicalId }) => logicalId));
  return moved.map(({ key }) => key).filter((key) => used.has(key));
}

/** The resources that this text keeps, and whose `{{resolve:ssm}}` has moved. A change set need not show these. */
export async function resourcesWithMovedReferences(stack: Stack, templateText: string, cloud: RepairCloud) {
  if (!templateText.includes('resolve:ssm:')) return [];
  const next = parseTemplate(templateText);
  const isKept = (logicalId: string) => next.Transform !== undefined || logicalId in next.Resources;
  return readersOfMovedValues(await loadDeployed(stack, cloud), isKept, cloud.stacks);
}
