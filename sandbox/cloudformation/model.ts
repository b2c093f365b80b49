import type {
  Capability,
  ChangeSetStatus,
  DeploymentConfig,
  ExecutionStatus,
  OperationEvent,
  OperationType,
  Output,
  ResourceChange,
  ResourceStatus,
  RollbackConfiguration,
  Stack as StackDescription,
  StackDriftInformation,
  StackEvent,
  StackResourceDrift,
  StackStatus,
  Tag,
} from '@aws-sdk/client-cloudformation';
import type { Caller } from '../iam/caller.ts';
import type { Region } from '../world.ts';
import type { BoundParameters } from './template/parameters.ts';
import type { ResourceDefinition, Template } from './template/template.ts';
import type { Mapping } from './template/values.ts';

export const NESTED_STACK = 'AWS::CloudFormation::Stack';
export const POLICIES = ['DeletionPolicy', 'UpdateReplacePolicy'] as const;
export const RESOURCE_ATTRIBUTES = ['Metadata', 'CreationPolicy', 'UpdatePolicy', ...POLICIES] as const;

/** A resource's definition with its intrinsic functions evaluated. Dynamic references are still text. */
export type Declared = { Properties: Mapping } & Partial<Record<(typeof RESOURCE_ATTRIBUTES)[number], unknown>>;

/** A `Ref` (no attribute) or `Fn::GetAtt`. */
export interface Reference {
  logicalId: string;
  attribute: string | undefined;
}

/** What is known of a resource from its template and parameters alone. */
export interface Blueprint {
  logicalId: string;
  definition: ResourceDefinition;
  /** With a `Pending` wherever another resource's id or attribute goes. */
  symbolic: Declared;
  references: Reference[];
  /** The resources that must exist first. */
  needs: string[];
  /** The values of the NoEcho parameters that it reads. */
  secrets: string[];
}

export interface StackIdentity {
  region: Region;
  id: string;
  name: string;
}

/** Everything that a create or update asks a stack to be. */
export interface Deployment {
  originalText: string;
  processedText: string;
  template: Template;
  parameters: BoundParameters;
  /** The resources whose conditions hold, each after those it needs. */
  blueprints: Map<string, Blueprint>;
  capabilities: Capability[];
  tags: Tag[];
  notificationArns: string[];
  rollbackConfiguration: RollbackConfiguration;
}

export interface Identity {
  physicalId: string;
  /** The id in the resource table. */
  key: string;
  attributes: Mapping;
}

/** What CloudFormation asks a resource to be. */
export interface Desired {
  blueprint: Blueprint;
  declared: Declared;
  stackTags: Tag[];
  /** The values that its `{{resolve:ssm}}` references had. */
  ssmValues: Mapping;
}

/** What CloudFormation remembers of one physical resource. */
export type Instance = Identity & Desired;

export interface StackResource {
  logicalId: string;
  type: string;
  status: ResourceStatus;
  reason?: string | undefined;
  updatedAt: Date;
  instance?: Instance | undefined;
}

export interface Operation {
  id: string;
  type: OperationType;
  token: string | undefined;
  changeSetId?: string;
  /** The stack's service role, or else whoever made the call. */
  actor: Caller;
  /** A seeded stack is made without pauses and is not announced. */
  quiet?: boolean;
  /** Set by `CancelUpdateStack`. */
  isCancelled?: boolean;
  /** Ends the present pause. */
  wake?(): void;
  /** Waits without counting as background work, so that the world can settle around a held operation. */
  pauseUntil(released: Promise<void>): Promise<void>;
}

/** One resource's part in an update, kept so that it can be undone. */
export interface Step {
  record: StackResource;
  before: Instance | undefined;
  action: 'none' | 'create' | 'record' | 'update' | 'replace';
  failed?: boolean;
  /** What was sent to the handler. */
  desired?: Desired;
  /** The live properties that a drift-aware update found, and goes back to. */
  liveBefore?: Mapping | undefined;
  /** The deleted resource that a drift-aware update creates again. */
  lost?: Instance | undefined;
  /** What a rollback left to be deleted. */
  discarded?: Instance | undefined;
  rollbackFailed?: boolean;
  undone?: boolean;
  child?: Update | undefined;
}

export interface Update {
  stack: Stack;
  from: Deployment;
  to: Deployment;
  steps: Map<string, Step>;
  revertDrift: boolean;
  /** Why the forward part stopped. */
  failure?: string | undefined;
  before: Pick<Stack, 'outputs' | 'imports'>;
}

export interface ChangeSet {
  id: string;
  name: string;
  stack: Stack;
  createsStack: boolean;
  createdAt: Date;
  description: string | undefined;
  token: string | undefined;
  status: ChangeSetStatus;
  reason?: string | undefined;
  executionStatus: ExecutionStatus;
  deployment: Deployment | undefined;
  /** The template, where no deployment could be made of it. */
  refusedText?: string;
  deploymentConfig: DeploymentConfig | undefined;
  isValidated: boolean;
  validationErrors?: OperationEvent[];
  roleArn: string | undefined;
  onStackFailure: string | undefined;
  includeNestedStacks: boolean;
  importsExisting?: boolean | undefined;
  /** Made for a child by its parent's change set. */
  isNested?: boolean;
  revertDrift: boolean;
  rows: ResourceChange[];
  /** The rows of `IncludePropertyValues`, and why they may be incomplete. */
  rowsWithValues: ResourceChange[];
  valuesWarning?: string | undefined;
}

export interface Stack extends StackIdentity {
  status: StackStatus;
  reason?: string | undefined;
  createdAt: Date;
  updatedAt?: Date;
  deletedAt?: Date;
  /** Undefined while the stack is in review. */
  deployment?: Deployment;
  resources: Map<string, StackResource>;
  outputs: Output[];
  imports: Set<string>;
  /** Oldest first. */
  events: StackEvent[];
  changeSets: Set<ChangeSet>;
  roleArn?: string | undefined;
  policy?: string | undefined;
  parent?: Stack;
  disableRollback: boolean;
  /** That of its last create or update. */
  deploymentConfig?: DeploymentConfig | undefined;
  terminationProtection: boolean;
  usedTokens: Set<string>;
  lastOperation?: Operation;
  /** Settles when the operation in progress ends. */
  idle: Promise<void>;
  /** An update that failed and has not been rolled back to the end. */
  unfinished?: Update | undefined;
  staleDescription?: StackDescription | undefined;
  drift: StackDriftInformation;
  driftRows: Map<string, StackResourceDrift>;
}
