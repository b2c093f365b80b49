import { cureStepsOf } from '../../model/cure.ts';
import type { Subject } from '../../model/deferrals.ts';
import { defer, inTwoDeploys, repairCommand } from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import { MISSING_WORDS } from '../../model/finding-words.ts';
import { idsOf } from '../../model/operation.ts';
import type { Deferral } from '../../model/ticket.ts';
import { ownerOf } from '../../stacks/owners.ts';
import { statusDeferral } from '../../stacks/status.ts';
import type { Situation } from './situation.ts';
import { dependencyInTheWay } from './situation.ts';

export function dependencyDeferral(subject: Subject, { logicalId, missing, ...finding }: Finding): Deferral {
  return defer(
    subject,
    'dependency-missing',
    `${logicalId} needs ${missing ? `the ${MISSING_WORDS[missing.kind]} ${missing.id}` : 'something'}, which is gone or unusable.`,
    [...(cureStepsOf(finding) ?? [`Bring back ${missing?.id}.`]), 'Then:', repairCommand(subject)],
  );
}

/** Why Unwedge may not update this stack at all, if it may not. */
export function updateObstacle(situation: Situation, subject: Subject & { logicalId: string }): Deferral | undefined {
  const { deployed, root, confirmed } = situation;
  const { logicalId, physicalId, verb } = subject;
  const dependency = dependencyInTheWay(situation);
  if (dependency) return dependencyDeferral(subject, dependency);
  const deletedInRoot = deployed.stack.rootId ? [] : idsOf(confirmed);
  const byStatus = situation.failedRollback
    ? undefined
    : statusDeferral(root.id, root.status, deletedInRoot, root.isExpress);
  if (byStatus) return { ...byStatus, stackName: deployed.stack.name, logicalId, physicalId, verb };
  const owner = ownerOf(root);
  if (!owner) return undefined;
  const explanation = `The stack belongs to ${owner}, whose next update would undo an edit.`;
  return defer(subject, 'owned-stack', explanation, sourceEdit(subject, `the source that ${owner} deploys`));
}

/** A forget, unlike a rebuild, has to last in the deployed template. */
export function forgetObstacle(situation: Situation, finding: Finding): Deferral | undefined {
  const { deployed, root, original } = situation;
  const { logicalId, resourceType } = finding;
  const subject = { ...finding, verb: 'forget' as const };
  const obstacle = updateObstacle(situation, subject);
  if (obstacle) return obstacle;
  if (deployed.stack.parentId) {
    const explanation = `The stack is nested in ${root.name}, whose next update would undo an edit.`;
    return defer(subject, 'nested-stack', explanation, sourceEdit(subject, `the nested template of ${root.name}`));
  }
  if (original.Resources[logicalId]?.Type === resourceType) return undefined;
  const explanation = `A transform generates ${logicalId}, so the template's text has nothing to edit.`;
  return defer(
    subject,
    'generated-resource',
    explanation,
    sourceEdit(subject, 'the source, by way of what generates it'),
  );
}

function sourceEdit({ verb, logicalId }: Subject & { logicalId: string }, where: string): string[] {
  return verb === 'forget'
    ? [`In ${where}, remove ${logicalId} and every reference to it, Outputs included, and deploy.`]
    : [inTwoDeploys(logicalId, where)];
}
