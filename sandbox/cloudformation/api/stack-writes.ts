import { AwsError } from '../../aws-error.ts';
import { obsoleteChangeSets } from '../change-sets/lifecycle.ts';
import { planChanges } from '../change-sets/plan.ts';
import { hasChanges } from '../change-sets/rows.ts';
import { prepareDeployment, requireCapability } from '../deployment.ts';
import { rollBackCreate, runCreate } from '../engine/create.ts';
import { runDelete } from '../engine/delete.ts';
import { startOperation } from '../engine/operation.ts';
import { runRollback, stepsToSkip } from '../engine/rollback.ts';
import { newUpdate, runUpdate } from '../engine/update.ts';
import { Failure } from '../failure.ts';
import type { Deployment } from '../model.ts';
import {
  addStack,
  findStack,
  newIdentity,
  requireBracketedStack,
  requireStack,
  requireUpdatable,
  rootOf,
} from '../stacks.ts';
import {
  actorOf,
  type CloudFormationOperations,
  isRepeat,
  onStack,
  rollbackDisabledBy,
  templateText,
} from './requests.ts';

export const stackWrites: CloudFormationOperations = {
  CreateStack: {
    ...onStack,
    handle(input, call) {
      const { StackName, RoleARN, OnFailure, ClientRequestToken: token } = input;
      const existing = findStack(call.region, StackName);
      if (isRepeat(existing, token)) return { StackId: existing?.id };
      if (existing && existing.status !== 'REVIEW_IN_PROGRESS') {
        throw new AwsError('AlreadyExistsException', `Stack [${StackName}] already exists`);
      }
      const identity = existing ?? newIdentity(call.region, StackName);
      const actor = actorOf(call, RoleARN);
      const deployment = prepareDeployment(identity, templateText(input, call, actor), input, actor);
      requireLeaveToExpand(deployment);
      const stack = Object.assign(existing ?? addStack(identity), {
        roleArn: RoleARN,
        policy: checkedPolicy(input.StackPolicyBody),
        deploymentConfig: input.DeploymentConfig,
        disableRollback:
          OnFailure === 'DO_NOTHING' || (input.DisableRollback ?? rollbackDisabledBy(input.DeploymentConfig) ?? false),
        terminationProtection: input.EnableTerminationProtection ?? false,
      });
      obsoleteChangeSets(stack);
      const { id } = startOperation(stack, { type: 'CREATE_STACK', token, actor }, (operation) =>
        runCreate(stack, deployment, operation, OnFailure === 'DELETE'),
      );
      return { StackId: stack.id, OperationId: id };
    },
  },

  UpdateStack: {
    ...onStack,
    handle(input, call) {
      const { RoleARN, ClientRequestToken: token } = input;
      const stack = requireBracketedStack(call.region, input.StackName);
      if (isRepeat(stack, token)) return { StackId: stack.id };
      requireUpdatable(stack);
      const actor = actorOf(call, RoleARN, stack);
      const deployment = prepareDeployment(stack, templateText(input, call, actor), input, actor);
      if (!input.UsePreviousTemplate) requireLeaveToExpand(deployment);
      if (!hasChanges(stack, deployment, planChanges(stack, deployment))) {
        throw new Failure('No updates are to be performed.');
      }
      stack.policy = checkedPolicy(input.StackPolicyBody) ?? stack.policy;
      stack.roleArn = RoleARN ?? stack.roleArn;
      stack.deploymentConfig = input.DeploymentConfig;
      stack.disableRollback = input.DisableRollback ?? rollbackDisabledBy(input.DeploymentConfig) ?? false;
      obsoleteChangeSets(stack);
      const { id } = startOperation(stack, { type: 'UPDATE_STACK', token, actor }, (operation) =>
        runUpdate(newUpdate(stack, deployment), operation),
      );
      return { StackId: stack.id, OperationId: id };
    },
  },

  DeleteStack: {
    ...onStack,
    handle({ StackName, RoleARN, RetainResources = [], ClientRequestToken: token }, call) {
      const stack = findStack(call.region, StackName);
      if (!stack || /^DELETE_(IN_PROGRESS|COMPLETE)$/.test(stack.status) || isRepeat(stack, token)) return {};
      if (stack.status.endsWith('_IN_PROGRESS') && stack.status !== 'REVIEW_IN_PROGRESS') {
        throw new Failure(`Stack [${StackName}] cannot be deleted while in status ${stack.status}`);
      }
      if (rootOf(stack).terminationProtection) {
        throw new Failure(`Stack [${StackName}] cannot be deleted while TerminationProtection is enabled`);
      }
      if (RetainResources.length > 0 && stack.status !== 'DELETE_FAILED') {
        throw new Failure(
          `Invalid operation on stack [${stack.id}]. When you delete a stack, specify which resources to retain only when the stack is in the DELETE_FAILED state.`,
        );
      }
      const actor = actorOf(call, RoleARN, stack);
      obsoleteChangeSets(stack);
      startOperation(stack, { type: 'DELETE_STACK', token, actor }, (operation) =>
        runDelete(stack, operation, RetainResources),
      );
      return {};
    },
  },

  CancelUpdateStack: {
    ...onStack,
    handle({ StackName }, { region }) {
      const { status, lastOperation } = requireStack(region, StackName);
      if (status !== 'UPDATE_IN_PROGRESS' || !lastOperation) {
        throw new Failure('CancelUpdateStack cannot be called from current stack status');
      }
      lastOperation.isCancelled = true;
      lastOperation.wake?.();
      return {};
    },
  },

  ContinueUpdateRollback: {
    ...onStack,
    handle({ StackName, RoleARN, ResourcesToSkip = [], ClientRequestToken: token }, call) {
      const stack = requireBracketedStack(call.region, StackName);
      if (isRepeat(stack, token)) return {};
      const update = stack.unfinished;
      if (stack.status !== 'UPDATE_ROLLBACK_FAILED') {
        throw new Failure('ContinueUpdateRollback cannot be called from current stack status');
      }
      if (!update) throw new Failure('ContinueUpdateRollback cannot be invoked on child stacks');
      const skipped = stepsToSkip(update, ResourcesToSkip);
      const actor = actorOf(call, RoleARN, stack);
      stack.roleArn = RoleARN ?? stack.roleArn;
      startOperation(stack, { type: 'CONTINUE_ROLLBACK', token, actor }, (operation) =>
        runRollback(update, operation, skipped),
      );
      return {};
    },
  },

  RollbackStack: {
    ...onStack,
    handle({ StackName, RoleARN, ClientRequestToken: token }, call) {
      const stack = requireBracketedStack(call.region, StackName);
      if (isRepeat(stack, token)) return { StackId: stack.id };
      if (stack.status !== 'CREATE_FAILED' && stack.status !== 'UPDATE_FAILED') {
        throw new Failure('RollbackStack cannot be called from current stack status');
      }
      if (stack.deploymentConfig?.Mode === 'EXPRESS') {
        throw new Failure('RollbackStack is not supported for a stack that was last updated in EXPRESS mode.');
      }
      const update = stack.unfinished;
      const actor = actorOf(call, RoleARN, stack);
      const { id } = startOperation(stack, { type: 'ROLLBACK', token, actor }, (operation) =>
        update ? runRollback(update, operation, new Set()) : rollBackCreate(stack, operation, 'User Initiated'),
      );
      return { StackId: stack.id, OperationId: id };
    },
  },

  SetStackPolicy: {
    ...onStack,
    handle({ StackName, StackPolicyBody }, { region }) {
      requireStack(region, StackName).policy = checkedPolicy(StackPolicyBody);
      return {};
    },
  },

  UpdateTerminationProtection: {
    ...onStack,
    handle({ StackName, EnableTerminationProtection = false }, { region }) {
      const stack = requireStack(region, StackName);
      stack.terminationProtection = EnableTerminationProtection;
      return { StackId: stack.id };
    },
  },
};

/** Only a direct create or update needs this; a change set shows the expanded template first. */
function requireLeaveToExpand({ originalText, processedText, capabilities }: Deployment): void {
  if (originalText !== processedText) requireCapability(capabilities, 'CAPABILITY_AUTO_EXPAND');
}

function checkedPolicy(body: string | undefined): string | undefined {
  try {
    JSON.parse(body ?? '{}');
  } catch {
    throw new Failure('Error validating stack policy: Invalid stack policy');
  }
  return body;
}
