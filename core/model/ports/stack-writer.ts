import type { Stack } from '../stack.ts';

export interface ChangeDetail {
  /** The part of the resource that changes, such as `Properties` or `DeletionPolicy`. */
  attribute?: string;
  /** The top-level property. */
  name?: string;
  evaluation?: string;
  source?: string;
  /** The parameter, the resource or the `Resource.Attribute` whose new value brings the change about. */
  cause?: string;
  /** Whether it takes a new resource: `Never`, `Conditionally` or `Always`. */
  recreation?: string;
}

export interface ChangeRow {
  action: string;
  logicalId: string;
  type: string;
  replacement?: string;
  policyAction?: string;
  /** Only in a drift-aware change set. */
  driftStatus?: string;
  scope: string[];
  details: ChangeDetail[];
  /** For a nested stack: what would change in it, if that is known. */
  nested?: ChangeRow[];
  /** For a nested stack: its own change set, if CloudFormation began one. It may have failed. */
  nestedSet?: ChangeSet;
}

export interface ChangeSetSummary {
  name: string;
  status: string;
  executionStatus: string;
}

export interface ChangeSet extends ChangeSetSummary {
  id: string;
  createdAt: string;
  rows: ChangeRow[];
  /** CloudFormation saw nothing to change, which it reports as a failure. */
  isEmpty: boolean;
  /** What each SSM-typed parameter resolved to. May be secret: never store or show a value. */
  resolvedValues: Map<string, string>;
  /** AWS's own text, which can quote a secret: it goes to forensics and nowhere else. */
  statusReason?: string;
}

/** What early validation objected to. The reason is AWS's own text, for forensics alone. */
export interface ValidationError {
  logicalId?: string;
  check?: string;
  path?: string;
  reason?: string;
}

export interface ChangeSetRequest {
  stack: Stack;
  /** Also the retry token. */
  name: string;
  /** Left out, the stack keeps the template that it has. */
  template?: { body: string } | { url: string };
  includeNested: boolean;
  /** Compare with live state too. Executing such a set would revert all of the stack's drift. */
  isDriftAware?: boolean;
}

/** Every write can be repeated: one that has taken effect already succeeds and does nothing. */
export interface StackWriter {
  listChangeSets(stackId: string): Promise<ChangeSetSummary[]>;
  describeChangeSet(stackId: string, name: string): Promise<ChangeSet | undefined>;
  /** The processed template that the set would deploy. Empty if CloudFormation has kept none. */
  templateOfChangeSet(changeSetId: string): Promise<string>;
  validationErrors(changeSetId: string): Promise<ValidationError[]>;
  createChangeSet(request: ChangeSetRequest): Promise<void>;
  /** With rollback on. The name is also the token that the update's events carry. */
  executeChangeSet(stackId: string, name: string): Promise<void>;
  deleteChangeSet(stackId: string, name: string): Promise<void>;
  continueRollback(rootStackId: string, skip: string[], token: string): Promise<void>;
  /** From `UPDATE_FAILED`. It deletes a stack that was never stable. */
  rollBack(rootStackId: string, token: string): Promise<void>;
  /** Whether the bucket exists in this account and region. */
  canStageIn(bucket: string): Promise<boolean>;
  /** Puts a template where CloudFormation can fetch it, and gives its URL. */
  stageTemplate(bucket: string, name: string, text: string): Promise<string>;
  unstageTemplate(bucket: string, name: string): Promise<void>;
}
