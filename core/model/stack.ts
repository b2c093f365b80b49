// Times are ISO 8601 strings in UTC throughout, so they compare as text and survive storage unchanged.

export interface StackParameter {
  key: string;
  /** `****` for a NoEcho parameter. May be a secret even so: never store or show it. */
  value: string;
  /** What an SSM-typed parameter resolved to at the last deploy. */
  resolvedValue?: string;
}

export interface StackOutput {
  key: string;
  value: string;
  exportName?: string;
}

export interface Stack {
  id: string;
  name: string;
  status: string;
  /** AWS's own text, which can quote a secret: never store or show it. */
  statusReason?: string;
  createdAt: string;
  updatedAt?: string;
  parentId?: string;
  rootId?: string;
  roleArn?: string;
  /** Whether it was last deployed in express mode, after which CloudFormation refuses to roll it back. */
  isExpress?: boolean;
  capabilities: string[];
  parameters: StackParameter[];
  outputs: StackOutput[];
  tags: Record<string, string>;
  notificationArns: string[];
}

export interface StackResource {
  logicalId: string;
  type: string;
  physicalId?: string;
  status: string;
  updatedAt: string;
}

export interface StackEvent {
  id: string;
  stackId: string;
  logicalId: string;
  type: string;
  physicalId?: string;
  status: string;
  /** AWS's own text, which can quote a secret: it goes to forensics and nowhere else. */
  reason?: string;
  token?: string;
  /** The resource's resolved properties as JSON text. They can hold secrets too. */
  properties?: string;
  at: string;
}

export const NESTED_STACK_TYPE = 'AWS::CloudFormation::Stack';

export const isCustomResource = (type: string): boolean =>
  type.startsWith('Custom::') || type === 'AWS::CloudFormation::CustomResource';

const STABLE_STATUSES = new Set([
  'CREATE_COMPLETE',
  'UPDATE_COMPLETE',
  'UPDATE_ROLLBACK_COMPLETE',
  'IMPORT_COMPLETE',
  'IMPORT_ROLLBACK_COMPLETE',
]);

/** Whether CloudFormation accepts an update in this status. */
export const isStable = (status: string): boolean => STABLE_STATUSES.has(status);

export const isInProgress = (status: string): boolean => status.endsWith('_IN_PROGRESS');

export const rootIdOf = (stack: Stack): string => stack.rootId ?? stack.id;

export const lastChangedAt = (stack: Stack): string => stack.updatedAt ?? stack.createdAt;
