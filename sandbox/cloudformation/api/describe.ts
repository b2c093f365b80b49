import type { Parameter, Stack as StackDescription } from '@aws-sdk/client-cloudformation';
import type { Deployment, Stack, StackResource } from '../model.ts';
import { rootOf } from '../stacks.ts';
import { withoutNonAscii } from '../template/values.ts';

function unlessEmpty<Item>(items: Item[] | undefined): Item[] | undefined {
  return items?.length ? items : undefined;
}

export function describeParameters(deployment: Deployment | undefined): Parameter[] | undefined {
  const parameters = [...(deployment?.parameters ?? [])].map(([ParameterKey, { value, resolved, noEcho }]) => ({
    ParameterKey,
    ParameterValue: noEcho ? '****' : withoutNonAscii(value),
    ResolvedValue: noEcho && resolved ? '****' : resolved,
  }));
  return unlessEmpty(parameters);
}

export function descriptionOf({ deployment }: Stack): string | undefined {
  const description = deployment?.template.description;
  return description && withoutNonAscii(description);
}

export function summarizeStack(stack: Stack) {
  const { lastOperation, parent } = stack;
  return {
    StackId: stack.id,
    StackName: stack.name,
    StackStatus: stack.status,
    StackStatusReason: stack.reason,
    CreationTime: stack.createdAt,
    LastUpdatedTime: stack.updatedAt,
    DeletionTime: stack.deletedAt,
    ParentId: parent?.id,
    RootId: parent && rootOf(parent).id,
    DriftInformation: stack.drift,
    LastOperations: lastOperation && [{ OperationType: lastOperation.type, OperationId: lastOperation.id }],
  };
}

export function describeStack(stack: Stack): StackDescription {
  const { deployment } = stack;
  const outputs = stack.outputs.map((output) => ({
    ...output,
    OutputValue: withoutNonAscii(output.OutputValue ?? ''),
  }));
  return {
    ...summarizeStack(stack),
    ChangeSetId: stack.deletedAt ? undefined : stack.lastOperation?.changeSetId,
    Description: descriptionOf(stack),
    Parameters: describeParameters(deployment),
    Capabilities: unlessEmpty(deployment?.capabilities),
    Outputs: unlessEmpty(outputs),
    Tags: deployment?.tags ?? [],
    NotificationARNs: deployment?.notificationArns ?? [],
    RollbackConfiguration: deployment?.rollbackConfiguration ?? {},
    RoleARN: stack.roleArn,
    DisableRollback: stack.disableRollback,
    DeploymentConfig: stack.deploymentConfig,
    EnableTerminationProtection: stack.status === 'DELETE_COMPLETE' ? undefined : stack.terminationProtection,
  };
}

export function summarizeResource(stack: Stack, record: StackResource) {
  const drift = stack.driftRows.get(record.logicalId);
  return {
    LogicalResourceId: record.logicalId,
    PhysicalResourceId: record.instance?.physicalId,
    ResourceType: record.type,
    ResourceStatus: record.status,
    ResourceStatusReason: record.reason,
    LastUpdatedTimestamp: record.updatedAt,
    DriftInformation: {
      StackResourceDriftStatus: drift?.StackResourceDriftStatus ?? ('NOT_CHECKED' as const),
      LastCheckTimestamp: drift?.Timestamp,
    },
  };
}
