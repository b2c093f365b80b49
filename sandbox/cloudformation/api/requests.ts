import type * as Sdk from '@aws-sdk/client-cloudformation';
import { AwsError } from '../../aws-error.ts';
import type { Caller } from '../../iam/caller.ts';
import type { Call, Operations } from '../../service.ts';
import { actorFor, fetchTemplate } from '../access.ts';
import { Failure } from '../failure.ts';
import type { Stack } from '../model.ts';
import { findStack } from '../stacks.ts';
import { isOn } from '../switches.ts';

const MAX_BODY_BYTES = 51_200;

export type CloudFormationOperations = Operations<typeof Sdk>;

interface TemplateSource {
  TemplateBody?: string | undefined;
  TemplateURL?: string | undefined;
  UsePreviousTemplate?: boolean | undefined;
}

export interface StackRequest {
  StackName?: string | undefined;
  RoleARN?: string | undefined;
  TemplateURL?: string | undefined;
}

export function stackArn({ StackName }: StackRequest, { region }: Call): string {
  if (StackName?.startsWith('arn:')) return StackName;
  return findStack(region, StackName)?.id ?? region.arn('cloudformation', `stack/${StackName ?? '*'}/*`);
}

export function stackContext({ RoleARN, TemplateURL }: StackRequest) {
  return { 'cloudformation:RoleArn': RoleARN, 'cloudformation:TemplateUrl': TemplateURL };
}

/** How IAM checks an operation on one stack. */
export const onStack = { resource: stackArn, context: stackContext };

/** Undefined stands for the previous template. */
export function templateText(source: TemplateSource, { region, caller }: Call, actor: Caller): string | undefined {
  const { TemplateBody: body, TemplateURL: url, UsePreviousTemplate: usePrevious } = source;
  const given = [body, url, usePrevious].filter(Boolean).length;
  if (given === 0) throw new Failure('Either Template URL or Template Body must be specified.');
  if (given > 1) throw new Failure('Specify exactly one of TemplateBody, TemplateURL and UsePreviousTemplate.');
  if (url) return fetchTemplate(region, isOn(region, 'serviceRoleFetchesTemplate') ? actor : caller, url);
  if (body && Buffer.byteLength(body) > MAX_BODY_BYTES) {
    // AWS repeats the whole template in this message.
    throw new Failure(
      `1 validation error detected: Value '${body}' at 'templateBody' failed to satisfy constraint: Member must have length less than or equal to ${MAX_BODY_BYTES}`,
    );
  }
  return body;
}

/** The identity that does the work: the role passed now, else the stack's own, else the caller. */
export function actorOf(call: Call, passedRole: string | undefined, stack?: Stack): Caller {
  const checkedRole = passedRole ?? (isOn(call.region, 'reusedRoleNeedsPassRole') ? stack?.roleArn : undefined);
  if (checkedRole) {
    const context = { 'iam:PassedToService': 'cloudformation.amazonaws.com' };
    call.authorize({ action: 'iam:PassRole', resource: checkedRole, context });
  }
  return actorFor(call.region, call.caller, passedRole ?? stack?.roleArn);
}

/** Whether a write has been made with this token already, and so must not be made again. */
export function isRepeat(stack: Stack | undefined, token: string | undefined): boolean {
  checkPattern('clientRequestToken', token, '[a-zA-Z0-9][-a-zA-Z0-9]*');
  if (!token || !stack?.usedTokens.has(token)) return false;
  if (isOn(stack.region, 'repeatedTokenSucceeds')) return true;
  throw new AwsError('TokenAlreadyExistsException', `Client request token ${token} already exists.`);
}

export function checkPattern(field: string, value: string | undefined, pattern: string): void {
  if (value === undefined || (value.length <= 128 && new RegExp(`^${pattern}$`).test(value))) return;
  throw new Failure(
    `1 validation error detected: Value '${value}' at '${field}' failed to satisfy constraint: Member must satisfy regular expression pattern: ${pattern}`,
  );
}

/** Express mode does not roll back unless it is asked to. */
export function rollbackDisabledBy(config: Sdk.DeploymentConfig | undefined): boolean | undefined {
  return config?.DisableRollback ?? (config?.Mode === 'EXPRESS' || undefined);
}
