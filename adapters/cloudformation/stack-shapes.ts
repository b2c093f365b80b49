import type * as sdk from '@aws-sdk/client-cloudformation';
import type { Stack, StackEvent, StackResource } from '../../core/model/stack.ts';

const iso = (time: Date | undefined): string => (time ?? new Date(0)).toISOString();

export function toStack(stack: sdk.Stack): Stack {
  return {
    id: stack.StackId ?? '',
    name: stack.StackName ?? '',
    status: stack.StackStatus ?? '',
    statusReason: stack.StackStatusReason || undefined,
    createdAt: iso(stack.CreationTime),
    updatedAt: stack.LastUpdatedTime?.toISOString(),
    parentId: stack.ParentId || undefined,
    rootId: stack.RootId || undefined,
    roleArn: stack.RoleARN || undefined,
    isExpress: stack.DeploymentConfig?.Mode === 'EXPRESS' || undefined,
    capabilities: stack.Capabilities ?? [],
    parameters: (stack.Parameters ?? []).map(({ ParameterKey = '', ParameterValue = '', ResolvedValue }) => ({
      key: ParameterKey,
      value: ParameterValue,
      resolvedValue: ResolvedValue,
    })),
    outputs: (stack.Outputs ?? []).map(({ OutputKey = '', OutputValue = '', ExportName }) => ({
      key: OutputKey,
      value: OutputValue,
      exportName: ExportName || undefined,
    })),
    tags: Object.fromEntries((stack.Tags ?? []).map(({ Key = '', Value = '' }) => [Key, Value])),
    notificationArns: stack.NotificationARNs ?? [],
  };
}

export function toStackResource(resource: sdk.StackResourceSummary): StackResource {
  return {
    logicalId: resource.LogicalResourceId ?? '',
    type: resource.ResourceType ?? '',
    physicalId: resource.PhysicalResourceId || undefined,
    status: resource.ResourceStatus ?? '',
    updatedAt: iso(resource.LastUpdatedTimestamp),
  };
}

export function toStackEvent(event: sdk.StackEvent): StackEvent {
  return {
    id: event.EventId ?? '',
    stackId: event.StackId ?? '',
    logicalId: event.LogicalResourceId ?? '',
    type: event.ResourceType ?? '',
    physicalId: event.PhysicalResourceId || undefined,
    status: event.ResourceStatus ?? '',
    reason: event.ResourceStatusReason || undefined,
    token: event.ClientRequestToken || undefined,
    properties: event.ResourceProperties || undefined,
    at: iso(event.Timestamp),
  };
}
