import { randomUUID } from 'node:crypto';
import type { CreateChangeSetInput } from '@aws-sdk/client-cloudformation';
import { AwsError } from '../../aws-error.ts';
import { page } from '../../paging.ts';
import type { Call } from '../../service.ts';
import { actorFor } from '../access.ts';
import {
  type ChangeSetAddress,
  checkAddress,
  computeChangeSet,
  findChangeSet,
  removeChangeSet,
  requireChangeSet,
} from '../change-sets/lifecycle.ts';
import { prepareDeployment } from '../deployment.ts';
import { runCreate } from '../engine/create.ts';
import { announceStack, startOperation } from '../engine/operation.ts';
import { newUpdate, runUpdate } from '../engine/update.ts';
import { Failure } from '../failure.ts';
import type { ChangeSet, Deployment, Stack, StackIdentity } from '../model.ts';
import {
  addStack,
  findStack,
  markUpdated,
  newIdentity,
  requireBracketedStack,
  requireUpdatable,
  stacksOf,
} from '../stacks.ts';
import { isOn } from '../switches.ts';
import { TransformFailure } from '../transforms.ts';
import { describeParameters, describeStack } from './describe.ts';
import {
  actorOf,
  type CloudFormationOperations,
  checkPattern,
  isRepeat,
  onStack,
  rollbackDisabledBy,
  type StackRequest,
  stackArn,
  stackContext,
  templateText,
} from './requests.ts';

/** IAM checks a change set's operations against its stack, with the set's name as a condition key. */
export const onChangeSet = {
  resource: (input: ChangeSetAddress, call: Call) =>
    findChangeSet(call.region, input)?.stack.id ?? stackArn(input, call),
  context(input: ChangeSetAddress & StackRequest, { region }: Call) {
    const given = input.ChangeSetName;
    const name = isOn(region, 'changeSetNameKeyIsAsGiven') ? given : (given?.split('/')[1] ?? given);
    return { ...stackContext(input), 'cloudformation:ChangeSetName': name };
  },
};

export const changeSetOperations: CloudFormationOperations = {
  CreateChangeSet: {
    ...onChangeSet,
    handle(input, call) {
      checkPattern('changeSetName', input.ChangeSetName, '[a-zA-Z][-a-zA-Z0-9]*');
      const namesake = findChangeSet(call.region, input);
      if (namesake && hasRun(namesake)) namesake.stack.changeSets.delete(namesake);
      const twin = findChangeSet(call.region, input);
      const isRetry = input.ClientToken && twin?.token === input.ClientToken;
      if (twin && !(isRetry && isOn(call.region, 'sameTokenReturnsChangeSet'))) {
        throw new AwsError('AlreadyExistsException', `ChangeSet ${twin.name} already exists`);
      }
      const { id, stack } = twin ?? createChangeSet(input, call);
      return { Id: id, StackId: stack.id };
    },
  },

  DescribeChangeSet: {
    ...onChangeSet,
    handle(input, { world, region }) {
      const changeSet = requireChangeSet(region, input);
      const { deployment, revertDrift } = changeSet;
      const rows = input.IncludePropertyValues ? changeSet.rowsWithValues : changeSet.rows;
      const { items, token } = page(world, rows, { token: input.NextToken, size: 500 });
      const isDrifted = rows.some(({ ResourceDriftStatus: status }) => status === 'MODIFIED' || status === 'DELETED');
      const driftStatus = isDrifted ? 'DRIFTED' : 'IN_SYNC';
      return {
        ...summarize(changeSet),
        StatusReason: changeSet.reason ?? (input.IncludePropertyValues ? changeSet.valuesWarning : undefined),
        Parameters: describeParameters(deployment),
        Capabilities: deployment?.capabilities ?? [],
        NotificationARNs: deployment?.notificationArns ?? [],
        RollbackConfiguration: deployment?.rollbackConfiguration ?? {},
        Tags: deployment?.tags.length ? deployment.tags : undefined,
        DeploymentMode: revertDrift ? 'REVERT_DRIFT' : undefined,
        DeploymentConfig: changeSet.deploymentConfig,
        StackDriftStatus: revertDrift ? driftStatus : undefined,
        Changes: items.map((ResourceChange) => ({ Type: 'Resource', ResourceChange })),
        NextToken: token,
      };
    },
  },

  DescribeEvents: {
    ...onChangeSet,
    handle(input, { world, region }) {
      if (!input.ChangeSetName) throw new Failure('The sandbox describes only the events of a change set.');
      const { validationErrors = [] } = requireChangeSet(region, input);
      const { items, token } = page(world, validationErrors, { token: input.NextToken, size: 100 });
      return { OperationEvents: items, NextToken: token };
    },
  },

  ListChangeSets: {
    ...onStack,
    handle({ StackName, NextToken }, { world, region }) {
      const { changeSets } = requireBracketedStack(region, StackName);
      const { items, token } = page(
        world,
        [...changeSets].filter((changeSet) => !hasRun(changeSet)),
        { token: NextToken, size: 100 },
      );
      return { Summaries: items.map(summarize), NextToken: token };
    },
  },

  DeleteChangeSet: {
    ...onChangeSet,
    handle(input, { region }) {
      checkAddress(region, input);
      const changeSet = findChangeSet(region, input);
      if (!changeSet) return {};
      if (changeSet.status === 'CREATE_IN_PROGRESS') throw badStatus(changeSet, 'deleted', changeSet.status);
      if (changeSet.executionStatus === 'EXECUTE_IN_PROGRESS')
        throw badStatus(changeSet, 'deleted', changeSet.executionStatus);
      removeChangeSet(changeSet);
      return {};
    },
  },

  ExecuteChangeSet: {
    ...onChangeSet,
    handle(input, call) {
      const changeSet = requireChangeSet(call.region, input);
      const { stack, deployment, status, executionStatus, onStackFailure } = changeSet;
      if (isRepeat(stack, input.ClientRequestToken)) return {};
      if (status !== 'CREATE_COMPLETE' || !deployment) throw badStatus(changeSet, 'executed', status);
      if (executionStatus !== 'AVAILABLE') throw badStatus(changeSet, 'executed', executionStatus);
      if (onStackFailure && input.DisableRollback !== undefined) {
        throw new Failure('DisableRollback cannot be specified for a change set that was created with OnStackFailure.');
      }
      if (!changeSet.createsStack) requireUpdatable(stack);
      const byDefault = onStackFailure ? onStackFailure === 'DO_NOTHING' : isOn(call.region, 'executeDisablesRollback');
      const disableRollback = input.DisableRollback ?? rollbackDisabledBy(changeSet.deploymentConfig) ?? byDefault;
      execute(changeSet, deployment, call, input.ClientRequestToken, disableRollback);
      return {};
    },
  },
};

function hasRun({ executionStatus }: ChangeSet): boolean {
  return executionStatus === 'EXECUTE_COMPLETE' || executionStatus === 'EXECUTE_FAILED';
}

function summarize(changeSet: ChangeSet) {
  return {
    ChangeSetId: changeSet.id,
    ChangeSetName: changeSet.name,
    StackId: changeSet.stack.id,
    StackName: changeSet.stack.name,
    Description: changeSet.description,
    CreationTime: changeSet.createdAt,
    Status: changeSet.status,
    StatusReason: changeSet.reason,
    ExecutionStatus: changeSet.executionStatus,
    IncludeNestedStacks: changeSet.includeNestedStacks,
  };
}

function badStatus({ id, status }: ChangeSet, verb: string, shown: string): AwsError {
  const kind = shown === status ? 'status' : 'execution status';
  const message = `ChangeSet [${id}] cannot be ${verb} in its current ${kind} of [${shown}]`;
  return new AwsError('InvalidChangeSetStatusException', message);
}

function targetOf(input: CreateChangeSetInput, { region }: Call): { identity: StackIdentity; existing?: Stack } {
  const { StackName, ChangeSetName, ChangeSetType = 'UPDATE' } = input;
  if (ChangeSetType === 'IMPORT') throw new Failure('The sandbox does not import resources.');
  const existing = ChangeSetType === 'UPDATE' ? requireBracketedStack(region, StackName) : findStack(region, StackName);
  if (!existing) return { identity: newIdentity(region, StackName) };
  if (ChangeSetType === 'UPDATE') requireUpdatable(existing);
  else if (existing.status !== 'REVIEW_IN_PROGRESS') {
    throw new Failure(
      `Stack [${StackName}] already exists and cannot be created again with the changeSet [${ChangeSetName}].`,
    );
  }
  return { identity: existing, existing };
}

function createChangeSet(input: CreateChangeSetInput, call: Call): ChangeSet {
  const { region, world } = call;
  const { identity, existing } = targetOf(input, call);
  const actor = actorOf(call, input.RoleARN, existing);
  let deployment: Deployment | undefined;
  let reason: string | undefined;
  try {
    deployment = prepareDeployment(identity, templateText(input, call, actor), input, actor);
  } catch (error) {
    if (!(error instanceof TransformFailure)) throw error;
    reason = error.message;
  }
  const stack = existing ?? addStack(identity);
  if (!existing) announceStack(stack, undefined, 'REVIEW_IN_PROGRESS', 'User Initiated');
  const changeSet: ChangeSet = {
    id: region.arn('cloudformation', `changeSet/${input.ChangeSetName}/${randomUUID()}`),
    name: input.ChangeSetName ?? '',
    stack,
    createsStack: input.ChangeSetType === 'CREATE',
    createdAt: world.clock.now(),
    description: input.Description,
    token: input.ClientToken,
    status: deployment ? 'CREATE_IN_PROGRESS' : 'FAILED',
    reason,
    executionStatus: 'UNAVAILABLE',
    deployment,
    deploymentConfig: input.DeploymentConfig,
    isValidated: !input.DisableValidation,
    roleArn: input.RoleARN,
    onStackFailure: input.OnStackFailure,
    includeNestedStacks: input.IncludeNestedStacks ?? false,
    importsExisting: input.ImportExistingResources,
    revertDrift: input.DeploymentMode === 'REVERT_DRIFT',
    rows: [],
    rowsWithValues: [],
  };
  stack.changeSets.add(changeSet);
  stacksOf(region).changeSets.set(changeSet.id, changeSet);
  if (deployment) world.track(computeChangeSet(changeSet, deployment, actor));
  return changeSet;
}

/** Deletes the stack's other change sets. One that has run is no longer listed, and keeps its ARN. */
function execute(
  changeSet: ChangeSet,
  deployment: Deployment,
  call: Call,
  token: string | undefined,
  disableRollback: boolean,
) {
  const { stack, createsStack } = changeSet;
  const roleArn = changeSet.roleArn ?? stack.roleArn;
  const actor = actorFor(call.region, call.caller, roleArn);
  if (isOn(call.region, 'staleDescribeAfterExecute')) stack.staleDescription = describeStack(stack);
  for (const other of stack.changeSets) {
    if (hasRun(other)) stack.changeSets.delete(other);
    else if (other !== changeSet) removeChangeSet(other);
  }
  Object.assign(stack, { roleArn, disableRollback, deploymentConfig: changeSet.deploymentConfig });
  changeSet.executionStatus = 'EXECUTE_IN_PROGRESS';
  if (createsStack) markUpdated(stack);
  const type = createsStack ? 'CREATE_STACK' : 'UPDATE_STACK';
  startOperation(stack, { type, token, actor, changeSetId: changeSet.id }, async (operation) => {
    const isDone = createsStack
      ? await runCreate(stack, deployment, operation, changeSet.onStackFailure === 'DELETE')
      : await runUpdate(newUpdate(stack, deployment, changeSet.revertDrift), operation);
    changeSet.executionStatus = isDone ? 'EXECUTE_COMPLETE' : 'EXECUTE_FAILED';
  });
}
