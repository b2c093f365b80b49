import type { StackReader } from '../model/ports/stack-reader.ts';
import { lastChangedAt } from '../model/stack.ts';
import type { DeployedStack } from './deployed.ts';

/**
 * The resources that read, by an unversioned `{{resolve:ssm}}`, a parameter written since they were deployed.
 * Values are never read, so the dates decide.
 */
export async function readersOfMovedValues(
  { stack, resources, resolver }: DeployedStack,
  isKept: (logicalId: string) => boolean,
  stacks: StackReader,
): Promise<string[]> {
  const moved: string[] = [];
  for (const { logicalId, updatedAt } of resources.filter((one) => isKept(one.logicalId))) {
    // An update that rolled back has moved the stack's time without applying anything.
    const appliedAt = stack.status.includes('ROLLBACK') ? updatedAt : lastChangedAt(stack);
    const latest = resolver
      .dynamicReferencesOf(logicalId)
      .filter(({ service, version }) => service === 'ssm' && !version);
    const dates = await Promise.all(latest.map(({ name }) => stacks.parameterChangedAt(name)));
    if (dates.some((changedAt) => changedAt !== undefined && changedAt > appliedAt)) moved.push(logicalId);
  }
  return moved;
}
