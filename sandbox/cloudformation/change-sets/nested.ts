import { randomUUID } from 'node:crypto';
import type { Parameter, ResourceChange } from '@aws-sdk/client-cloudformation';
import type { Caller } from '../../iam/caller.ts';
import { fetchTemplate } from '../access.ts';
import { prepareDeployment } from '../deployment.ts';
import { reasonOf } from '../failure.ts';
import { type ChangeSet, type Deployment, NESTED_STACK } from '../model.ts';
import { newTrace, pendingReference, previewEvaluator } from '../scope.ts';
import { requireStack, stacksOf } from '../stacks.ts';
import { isOn } from '../switches.ts';
import { entriesOf, hasPending, listOf } from '../template/values.ts';
import { knownValue, type Plan } from './plan.ts';

/**
 * For `IncludeNestedStacks`: a change set for each child that stays, named in the child's row. They can be read by
 * their ARN, and only the root's can be executed.
 */
export function addNestedChangeSets(
  parent: ChangeSet,
  { to, plan, rows }: { to: Deployment; plan: Plan; rows: ResourceChange[] },
  actor: Caller,
): ChangeSet[] {
  const { region } = parent.stack;
  const scope = previewEvaluator(parent.stack, to, newTrace(), (logicalId, attribute) =>
    attribute?.startsWith('Outputs.') && isOn(region, 'nestedChangeSetLacksOutputs')
      ? pendingReference(logicalId, attribute)
      : knownValue(parent.stack, plan, logicalId, attribute),
  );
  return rows.flatMap((row) => {
    const { type, current, blueprint } = plan.get(row.LogicalResourceId ?? '') ?? {};
    if (type !== NESTED_STACK || !current || !blueprint) return [];
    const { TemplateURL, Parameters } = scope.mapping(blueprint.definition.Properties);
    if (typeof TemplateURL !== 'string') return [];
    const isFetched =
      TemplateURL !== current.declared.Properties.TemplateURL || isOn(region, 'nestedTemplatesAreFetchedAgain');
    const stack = requireStack(region, current.physicalId);
    const text = isFetched ? fetchTemplate(region, actor, TemplateURL) : undefined;
    const name = `${parent.name}-${row.LogicalResourceId}`;
    const child: ChangeSet = {
      ...parent,
      id: region.arn('cloudformation', `changeSet/${name}/${randomUUID()}`),
      name,
      stack,
      isNested: true,
      deployment: undefined,
    };
    try {
      const request = { Parameters: passed(Parameters), Capabilities: to.capabilities, Tags: to.tags };
      child.deployment = prepareDeployment(stack, text, request, actor);
    } catch (error) {
      const refusedText = text ?? stack.deployment?.processedText;
      Object.assign(child, { status: 'FAILED', reason: reasonOf(error), refusedText });
    }
    stacksOf(region).changeSets.set(child.id, child);
    row.ChangeSetId = child.id;
    return [child];
  });
}

/** A value that is not known yet arrives as a stand-in, which the child takes for a new value. */
function passed(parameters: unknown): Parameter[] {
  return entriesOf(parameters).map(([ParameterKey, value]) => ({
    ParameterKey,
    ParameterValue: hasPending(value) ? `{{IntrinsicFunction://${ParameterKey}}}` : listOf(value).join(','),
  }));
}
