import type { ChangeSet } from '../model/ports/stack-writer.ts';
import { lastChangedAt, type Stack } from '../model/stack.ts';
import { loadDeployed } from '../stacks/deployed.ts';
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

/**
 * The resources that read, by an unversioned `{{resolve:ssm}}`, a parameter written since they were deployed.
 * A change set need not show these, and values are never read, so the dates decide.
 */
export async function resourcesWithMovedReferences(stack: Stack, templateText: string, cloud: RepairCloud) {
  if (!templateText.includes('resolve:ssm:')) return [];
  const { resources, resolver } = await loadDeployed(stack, cloud);
  const next = parseTemplate(templateText);
  const moved: string[] = [];
  for (const { logicalId, updatedAt } of resources) {
    if (!next.Transform && !(logicalId in next.Resources)) continue;
    // An update that rolled back has moved the stack's time without applying anything.
    const appliedAt = stack.status.includes('ROLLBACK') ? updatedAt : lastChangedAt(stack);
    const latest = resolver
      .dynamicReferencesOf(logicalId)
      .filter(({ service, version }) => service === 'ssm' && !version);
    const dates = await Promise.all(latest.map(({ name }) => cloud.writer.parameterChangedAt(name)));
    if (dates.some((changedAt) => changedAt !== undefined && changedAt > appliedAt)) moved.push(logicalId);
  }
  return moved;
}
