import { storesData } from '../../catalog/stored-data.ts';
import { type CureStep, cureStepsOf, listedCure } from '../../model/cure.ts';
import {
  abandonCommand,
  preflightCommand,
  removeInSource,
  repairCommand,
  resumeCommand,
} from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import type { Gap } from '../../model/gap.ts';
import type { Operation, OperationItem } from '../../model/operation.ts';
import { isCustomResource } from '../../model/stack.ts';
import { removalRisks } from '../../plans/tickets/items.ts';
import type { Prospect } from './prospects.ts';
import type { PreflightNote } from './report.ts';

export interface Ruling extends Pick<PreflightNote, 'reason' | 'explanation' | 'cure' | 'cureSteps' | 'otherStacks'> {
  weight: 'blockers' | 'warnings' | 'converging';
}

/** What is known of one resource, and what the deploy would do to it. */
export interface Case extends Prospect {
  stackId: string;
  logicalId: string;
  resourceType: string;
  /** Undefined if the probe found it present, or did not read it. */
  finding?: Finding;
  /** Why the probe did not read it, or could not tell whose it is. */
  gap?: Pick<Gap, 'permanent' | 'cure' | 'detail'>;
  forgetting?: { operation: Operation; item: OperationItem };
  operationId?: string;
  /** The stores of data that it reads and that were made outside the stack. */
  namesakesRead?: string[];
  /** Whether it outlives the deploy. With no template given, whether it would outlive its removal. */
  isRetained: boolean;
}

export function rule(
  weight: Ruling['weight'],
  reason: Ruling['reason'],
  explanation: string,
  cure?: CureStep[],
): Ruling {
  return { weight, reason, explanation, ...listedCure(cure ?? []) };
}

export function ruleOnResource(facts: Case): Ruling | undefined {
  const { finding, forgetting, logicalId, danger } = facts;
  if (finding?.verdict === 'confirmed') return ruleOnDeleted(facts, finding);
  if (forgetting) return ruleOnForgotten(facts, forgetting.operation);
  if (finding?.verdict === 'replaced' && danger && (danger === 'removes' || storesData(facts.resourceType) !== 'no')) {
    const explanation = `This deploy ${danger} ${logicalId}, which would delete a resource made outside the stack.`;
    return rule('blockers', 'removal-destroys-data', `${explanation} ${finding.evidence}`, retainFirst(facts));
  }
  return ruleOnProvider(facts) ?? ruleOnDoubt(facts) ?? (finding && warnOf(finding));
}

export function warnOf({ verdict, evidence, ...finding }: Finding): Ruling {
  const reason = verdict === 'unconfirmed' || verdict === 'replaced' ? verdict : 'open-finding';
  return rule('warnings', reason, evidence, cureStepsOf(finding));
}

function retainFirst({ logicalId, danger, fate }: Case): string[] {
  if (danger === 'replaces') return [`Give ${logicalId} UpdateReplacePolicy: Retain in this template.`];
  if (danger === 'removes') {
    return [`Deploy ${logicalId} with DeletionPolicy: Retain first, and remove it in the deploy after.`];
  }
  const showMore = fate
    ? 'If a parameter decides it, give its value with --parameter.'
    : "If this deploy leaves it in place, check its nested stack's next template on its own, or use a cloud assembly.";
  return [`Deploy ${logicalId} with DeletionPolicy and UpdateReplacePolicy set to Retain first.`, showMore];
}

/** On a delete, a custom resource's provider often empties what it was given, and knows that only by name. */
function ruleOnProvider(facts: Case): Ruling | undefined {
  const { logicalId, resourceType, danger, namesakesRead = [] } = facts;
  if (!danger || !isCustomResource(resourceType) || namesakesRead.length === 0) return undefined;
  const explanation = `This deploy ${danger} ${logicalId}, whose provider could then empty ${namesakesRead.join(', ')}, made outside the stack.`;
  return rule('blockers', 'data-in-doubt', explanation, retainFirst(facts));
}

/** Something that can hold data, that the deploy may delete, and that was not shown to be the stack's own or gone. */
function ruleOnDoubt(facts: Case): Ruling | undefined {
  const { logicalId, resourceType, danger, finding, gap } = facts;
  const stores = storesData(resourceType);
  const doubt = finding?.verdict === 'unconfirmed' ? finding : undefined;
  if (!danger || stores === 'no' || !(doubt ?? gap)) return undefined;
  const why = doubt?.evidence ?? gap?.detail ?? '';
  const isForGood = gap?.permanent === true || doubt?.doubt === 'never-read';
  // Blocking would forbid for ever what is most often routine, such as taking a custom resource out.
  if (isForGood && stores === 'maybe') {
    if (doubt || danger === 'may remove or replace') return undefined;
    return rule('warnings', 'data-not-checked', `This deploy ${danger} ${logicalId}, which Unwedge cannot look up.`);
  }
  const explanation = `This deploy ${danger} ${logicalId}, which can hold data and could not be checked. ${why}`;
  const again = isForGood ? [] : [gap?.cure ?? doubt?.cure ?? 'Check again once its service answers.', 'Or else:'];
  return rule('blockers', 'data-in-doubt', explanation.trim(), [...again, ...retainFirst(facts)]);
}

function ruleOnDeleted(facts: Case, finding: Finding): Ruling {
  const { logicalId, fate, danger, operationId } = facts;
  if (danger && removalRisks(finding) === 'what-is-recoverable') {
    const explanation = `${logicalId} can still be restored. This deploy ${danger} it without Retain, which would end that.`;
    return rule('blockers', 'removal-destroys-data', explanation, [
      'Restore or forget it first:',
      repairCommand(facts),
    ]);
  }
  if (fate === 'removed' || fate === 'replaced') {
    const effect = fate === 'removed' ? 'removes it' : 'creates another in its place';
    return rule('converging', 'removes-deleted-resource', `${logicalId} is gone, and this deploy ${effect}.`);
  }
  if (fate === 'unknown') {
    const explanation = `${logicalId} is gone. A transform, a condition or a parameter hides whether this deploy lets go of it.`;
    return rule('warnings', 'cannot-tell', explanation, ['If the deploy fails on it:', repairCommand(facts)]);
  }
  if (operationId) {
    const state = fate ? 'the template still declares it' : 'no template was given to show that the deploy removes it';
    const explanation = `Operation ${operationId} is forgetting ${logicalId}, and ${state}.`;
    return rule('blockers', 'forgotten-still-declared', explanation, removeInSource(facts, [logicalId]));
  }
  return rule(
    'blockers',
    'resource-deleted',
    `CloudFormation still tracks ${logicalId}, which is gone: ${finding.evidence}`,
    [repairCommand(facts), ...(fate ? [] : ['If this deploy removes it, show the template:', preflightCommand(facts)])],
  );
}

/** A resource that an open operation is forgetting, and that was not proved absent just now. */
function ruleOnForgotten(facts: Case, operation: Operation): Ruling {
  const { logicalId, finding, gap, fate, isRetained } = facts;
  const isBack = !gap && finding?.verdict !== 'unconfirmed';
  if (!isBack && fate === 'kept') {
    const explanation = `Operation ${operation.id} is forgetting ${logicalId}, and the template still declares it.`;
    return rule('blockers', 'forgotten-still-declared', explanation, removeInSource(facts, [logicalId]));
  }
  const state = isBack ? `${logicalId} exists again` : `It cannot be proved that ${logicalId} is still gone`;
  const keep = ['To keep it in the stack, give the operation up:', abandonCommand(operation)];
  if (isRetained || (fate === 'kept' && !facts.danger)) {
    const effect =
      fate === 'kept' ? 'this deploy keeps it in the stack' : 'its Retain policy keeps a deploy from deleting it';
    return rule(
      'warnings',
      isBack ? 'resource-is-back' : 'unconfirmed',
      `${state}, and ${effect}.`,
      isBack ? keep : [],
    );
  }
  return rule(
    'blockers',
    isBack ? 'removal-destroys-data' : 'absence-unproved',
    `${state}, and it has no Retain policy: a deploy that removes it would delete it.`,
    isBack
      ? ['To give it the policy:', resumeCommand(operation), ...keep]
      : (cureStepsOf(finding) ?? ['Check again once its service answers.']),
  );
}

/** `isUnchanged` says that the deploy leaves the resource's declaration as it is. */
export function ruleOnDependency({ missing, evidence, ...finding }: Finding, isUnchanged: boolean): Ruling {
  const isFatal = missing?.kind === 'service-role' || (missing?.kind === 'dynamic-reference' && isUnchanged);
  return rule(isFatal ? 'blockers' : 'warnings', 'dependency-missing', evidence, cureStepsOf(finding));
}
