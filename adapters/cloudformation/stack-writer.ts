import {
  type Capability,
  CloudFormationClient,
  ContinueUpdateRollbackCommand,
  CreateChangeSetCommand,
  DeleteChangeSetCommand,
  ExecuteChangeSetCommand,
  GetTemplateCommand,
  paginateDescribeChangeSet,
  paginateDescribeEvents,
  paginateListChangeSets,
  type ResourceChange,
  RollbackStackCommand,
} from '@aws-sdk/client-cloudformation';
import type { ChangeRow, ChangeSet, ChangeSetSummary, StackWriter } from '../../core/model/ports/stack-writer.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import { allOf } from '../aws/paging.ts';
import type { AwsSession } from '../aws/session.ts';
import { withoutByteOrderMark } from './stack-reader.ts';

const NOT_FOUND = ['ChangeSetNotFoundException', 'ChangeSetNotFound'];
const NO_CHANGES = /didn't contain changes|No updates are to be performed/;
const SENT_BEFORE = 'TokenAlreadyExistsException';

export function awsStackWriter(session: AwsSession): StackWriter {
  const client = session.client(CloudFormationClient);
  // Loaded on demand: few templates are large enough to need S3.
  const bucket = async (name: string) => (await import('./template-bucket.ts')).templateBucket(session, name);

  // Without IncludePropertyValues, which hides rows, can be incomplete, and would bring values here.
  async function describe(StackName: string | undefined, ChangeSetName: string): Promise<ChangeSet | undefined> {
    let changeSet: ChangeSet | undefined;
    for await (const page of paginateDescribeChangeSet({ client }, { StackName, ChangeSetName })) {
      const resolved = (page.Parameters ?? []).filter(({ ResolvedValue }) => ResolvedValue !== undefined);
      changeSet ??= {
        ...toSummary(page),
        id: page.ChangeSetId ?? '',
        createdAt: (page.CreationTime ?? new Date(0)).toISOString(),
        isEmpty: page.Status === 'FAILED' && NO_CHANGES.test(page.StatusReason ?? ''),
        statusReason: page.StatusReason,
        resolvedValues: new Map(
          resolved.map(({ ParameterKey = '', ResolvedValue = '' }) => [ParameterKey, ResolvedValue]),
        ),
        rows: [],
      };
      changeSet.rows.push(...(await Promise.all((page.Changes ?? []).map((change) => toRow(change.ResourceChange)))));
    }
    return changeSet;
  }

  async function toRow(change: ResourceChange = {}): Promise<ChangeRow> {
    const nested = change.ChangeSetId ? await describe(undefined, change.ChangeSetId) : undefined;
    return {
      action: change.Action ?? '',
      logicalId: change.LogicalResourceId ?? '',
      type: change.ResourceType ?? '',
      replacement: change.Replacement,
      policyAction: change.PolicyAction,
      driftStatus: change.ResourceDriftStatus,
      scope: change.Scope ?? [],
      details: (change.Details ?? []).map(({ Target, Evaluation, ChangeSource, CausingEntity }) => ({
        attribute: Target?.Attribute,
        name: Target?.Name,
        evaluation: Evaluation,
        source: ChangeSource,
        cause: CausingEntity,
        recreation: Target?.RequiresRecreation,
      })),
      nested: nested?.status === 'CREATE_COMPLETE' || nested?.isEmpty ? nested.rows : undefined,
      nestedSet: nested,
    };
  }

  return {
    listChangeSets: (StackName) =>
      callAws('cloudformation:ListChangeSets', () =>
        allOf(paginateListChangeSets({ client }, { StackName }), (page) => page.Summaries?.map(toSummary)),
      ),

    describeChangeSet: (stackId, name) =>
      unlessError('cloudformation:DescribeChangeSet', NOT_FOUND, () => describe(stackId, name)),

    async templateOfChangeSet(ChangeSetName) {
      const command = new GetTemplateCommand({ ChangeSetName, TemplateStage: 'Processed' });
      const reply = await unlessError('cloudformation:GetTemplate', ['ValidationError'], () => client.send(command));
      return withoutByteOrderMark(reply?.TemplateBody ?? '');
    },

    validationErrors: (ChangeSetName) =>
      callAws('cloudformation:DescribeEvents', () =>
        allOf(paginateDescribeEvents({ client }, { ChangeSetName, Filters: { FailedEvents: true } }), (page) =>
          page.OperationEvents?.map((event) => ({
            logicalId: event.LogicalResourceId,
            check: event.ValidationName ?? event.HookType,
            path: event.ValidationPath,
            reason: event.ValidationStatusReason ?? event.HookStatusReason ?? event.ResourceStatusReason,
          })),
        ),
      ),

    // Tags, notifications, rollback triggers and the role are left out, which keeps them. An omitted parameter
    // would fall back to its default, and capabilities are not inherited.
    async createChangeSet({ stack, name, template, includeNested, isDriftAware }) {
      const command = new CreateChangeSetCommand({
        StackName: stack.id,
        ChangeSetName: name,
        ClientToken: name,
        ChangeSetType: 'UPDATE',
        ...(template && ('url' in template ? { TemplateURL: template.url } : { TemplateBody: template.body })),
        UsePreviousTemplate: template ? undefined : true,
        Parameters: stack.parameters.map(({ key }) => ({ ParameterKey: key, UsePreviousValue: true })),
        Capabilities: stack.capabilities as Capability[],
        IncludeNestedStacks: includeNested,
        DeploymentMode: isDriftAware ? 'REVERT_DRIFT' : undefined,
      });
      await unlessError('cloudformation:CreateChangeSet', ['AlreadyExistsException'], () => client.send(command));
    },

    // A set that is no longer available was executed or made obsolete. The next step finds out which.
    async executeChangeSet(StackName, name) {
      const input = { StackName, ChangeSetName: name, ClientRequestToken: name, DisableRollback: false };
      await unlessError(
        'cloudformation:ExecuteChangeSet',
        [SENT_BEFORE, 'InvalidChangeSetStatusException', ...NOT_FOUND],
        () => client.send(new ExecuteChangeSetCommand(input)),
      );
    },

    async deleteChangeSet(StackName, ChangeSetName) {
      await unlessError('cloudformation:DeleteChangeSet', NOT_FOUND, () =>
        client.send(new DeleteChangeSetCommand({ StackName, ChangeSetName })),
      );
    },

    async continueRollback(StackName, skip, ClientRequestToken) {
      const input = { StackName, ClientRequestToken, ResourcesToSkip: skip.length > 0 ? skip : undefined };
      await unlessError('cloudformation:ContinueUpdateRollback', [SENT_BEFORE], () =>
        client.send(new ContinueUpdateRollbackCommand(input)),
      );
    },

    async rollBack(StackName, ClientRequestToken) {
      await unlessError('cloudformation:RollbackStack', [SENT_BEFORE], () =>
        client.send(new RollbackStackCommand({ StackName, ClientRequestToken, RetainExceptOnCreate: false })),
      );
    },

    canStageIn: async (name) => (await bucket(name)).isUsable(),
    stageTemplate: async (name, token, text) => (await bucket(name)).put(token, text),
    unstageTemplate: async (name, token) => (await bucket(name)).delete(token),
  };
}

function toSummary(summary: { ChangeSetName?: string; Status?: string; ExecutionStatus?: string }): ChangeSetSummary {
  return {
    name: summary.ChangeSetName ?? '',
    status: summary.Status ?? '',
    executionStatus: summary.ExecutionStatus ?? '',
  };
}
