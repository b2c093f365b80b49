import { inlineCommand, type Prose, paragraph, prose, proseCure } from '../model/cure.ts';
import { cloudFormationCommand } from '../model/deferrals.ts';
import type { Failure, FailureEvent } from '../model/failure.ts';
import type { Finding } from '../model/finding.ts';
import { isInProgress, lastChangedAt, NESTED_STACK_TYPE } from '../model/stack.ts';
import { isDrift } from '../model/verdict.ts';
import type { JournalledFailure } from '../records/inventory.ts';
import { historyOf, lastOperation } from '../stacks/history.ts';
import { labelsOf } from '../stacks/labels.ts';
import type { ScanPorts } from '../stacks/scan-request.ts';
import type { StackNode } from '../stacks/tree.ts';
import { cureForEvent, describeEvent } from './reasons.ts';
import { hasFailed, originsOf } from './suspects.ts';

// A custom resource is given an hour to answer, and few other resources take longer between two events.
export const STALLED_AFTER_MS = 65 * 60_000;

export function markExplained(failures: JournalledFailure[], findings: Finding[]): JournalledFailure[] {
  const culprits = findings.filter(({ verdict }) => isDrift(verdict) && verdict !== 'modified' && verdict !== 'stuck');
  return failures.map((failure) => {
    const explains = ({ logicalId, missing }: Finding) =>
      missing?.kind === 'service-role' || failure.suspects.includes(logicalId);
    return culprits.some(explains) ? { ...failure, explained: true } : failure;
  });
}

/** A failure that began in a nested stack which still shows it is left to that stack's own block. */
export function unexplained(failures: JournalledFailure[], node: StackNode, children: StackNode[]): Failure[] {
  const failedChildren = new Set(children.filter(({ stack }) => hasFailed(stack)).map(({ stack }) => stack.id));
  return failures
    .filter(({ explained, childId = '' }) => !explained && !failedChildren.has(childId))
    .map(({ event }) => ({ kind: 'unexplained', ...labelsOf(node), event, ...proseCure(cureForFailure(event, node)) }));
}

function cureForFailure(event: FailureEvent, node: StackNode): Prose {
  const { stackId, logicalId, resourceType, status, codes, exportName } = event;
  const aws = (...words: string[]) => inlineCommand(labelsOf(node).region, 'aws', ...words);
  const taken = codes.includes('NameTaken') && resourceType;
  const retain = aws('cloudformation', 'delete-stack', '--stack-name', stackId, '--retain-resources', logicalId);
  const stopsDeletion = status === 'DELETE_FAILED' && node.stack.status === 'DELETE_FAILED';
  return paragraph(
    cureForEvent(event) ?? 'Nothing was found missing, so nothing should be removed or made again.',
    exportName && prose`The importers are in ${aws('cloudformation', 'list-imports', '--export-name', exportName)}.`,
    taken === 'AWS::KMS::Alias' &&
      prose`Deleting an alias keeps its key: ${aws('kms', 'delete-alias', '--alias-name', 'ALIAS')}.`,
    taken === NESTED_STACK_TYPE &&
      prose`An export is freed by deploying its stack without it: see ${aws('cloudformation', 'list-exports')}.`,
    stopsDeletion && prose`To delete the stack and leave ${logicalId} behind, run ${retain}.`,
    prose`Read the reason with: ${cloudFormationCommand(event, 'describe-stack-events')}`,
  );
}

/** For a stack in progress. One that waits on a nested stack is left to that stack's own block. */
export async function stalled(node: StackNode, children: StackNode[], { cloud, clock }: ScanPorts): Promise<Failure[]> {
  const isLongAgo = (time: string) => Date.parse(time) < clock.now() - STALLED_AFTER_MS;
  if (!isLongAgo(lastChangedAt(node.stack)) || children.some(({ stack }) => isInProgress(stack.status))) return [];
  const operation = await lastOperation(historyOf(node.stack.id, cloud.stacks));
  const latest = operation.at(-1);
  if (!latest || !isLongAgo(latest.at)) return [];
  const [origin] = await originsOf(operation, cloud.stacks);
  const event = describeEvent(origin?.leaf ?? latest);
  const cure = prose`The stack has been in ${node.stack.status} with no event since ${latest.at}. Nothing can be repaired until that ends; if it does not, ask AWS Support. See: ${cloudFormationCommand(event, 'describe-stack-events')}`;
  return [{ kind: 'stalled', ...labelsOf(node), event, ...proseCure(cure) }];
}
