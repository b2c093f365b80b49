import type { AssumeRoleRequest } from '@aws-sdk/client-sts';
import { settingsOf } from '../account-settings.ts';
import { AwsError } from '../aws-error.ts';
import type { Resource } from '../resource-table.ts';
import { type Call, defineService } from '../service.ts';
import { denialMessage, isAdmitted } from './authorize.ts';
import type { Caller } from './caller.ts';
import { issueCredentials } from './credentials.ts';
import { statementsOf } from './policy.ts';
import { findRole, managedPolicy, sessionOf } from './roles.ts';

const MAX_POLICY_CHARACTERS = 2048;
const MIN_SECONDS = 900;
const HOUR_SECONDS = 3600;

function validate({ RoleSessionName = '', Policy }: AssumeRoleRequest): void {
  if (!/^[\w+=,.@-]{2,64}$/.test(RoleSessionName)) {
    throw new AwsError('ValidationError', "Value at 'roleSessionName' must match [\\w+=,.@-]{2,64}");
  }
  if (Policy === undefined) return;
  if (Policy.length > MAX_POLICY_CHARACTERS || !/^[\t\n\r -\u00ff]+$/.test(Policy)) {
    throw new AwsError('ValidationError', `Value at 'policy' must be 1 to ${MAX_POLICY_CHARACTERS} Latin-1 characters`);
  }
  if (!isWellFormed(Policy)) throw new AwsError('MalformedPolicyDocumentException', 'Syntax errors in policy.');
}

function isWellFormed(policy: string): boolean {
  try {
    const statements = statementsOf(policy);
    const parts = statements.flatMap((each) => [each.Action ?? each.NotAction, each.Resource ?? each.NotResource]);
    return statements.length > 0 && parts.every((part) => part?.length);
  } catch {
    return false;
  }
}

function trustingRole(input: AssumeRoleRequest, { world, caller }: Call): Resource {
  const resource = input.RoleArn ?? '';
  const role = findRole(world, resource);
  const context = { 'sts:ExternalId': input.ExternalId, 'sts:RoleSessionName': input.RoleSessionName };
  const denial = (action: string) =>
    new AwsError('AccessDenied', denialMessage(caller, { action, resource }), { status: 403 });
  if (!role) throw denial('sts:AssumeRole');
  const actions = ['sts:AssumeRole'];
  if (input.Tags?.length) actions.push('sts:TagSession');
  if (input.SourceIdentity) actions.push('sts:SetSourceIdentity');
  const trust = [role.properties.AssumeRolePolicyDocument];
  const refused = actions.find((action) => !isAdmitted(world, caller, trust, { action, resource, context }));
  if (refused) throw denial(refused);
  return role;
}

function durationOf({ DurationSeconds = HOUR_SECONDS }: AssumeRoleRequest, role: Resource, caller: Caller): number {
  // A role assumed from a role lasts an hour at most, whatever its own maximum.
  const longest = caller.kind === 'role' ? HOUR_SECONDS : Number(role.properties.MaxSessionDuration ?? HOUR_SECONDS);
  if (DurationSeconds < MIN_SECONDS || DurationSeconds > longest) {
    throw new AwsError('ValidationError', `DurationSeconds must be between ${MIN_SECONDS} and ${longest}.`);
  }
  return DurationSeconds;
}

export const sts = defineService({
  name: 'sts',
  sdk: () => import('@aws-sdk/client-sts'),
  operations: {
    GetCallerIdentity: {
      action: false,
      handle: (_, { caller }) => ({ Account: caller.account, Arn: caller.arn, UserId: caller.userId }),
    },
    AssumeRole: {
      action: false,
      write: false,
      handle(input, call) {
        validate(input);
        const role = trustingRole(input, call);
        if (!settingsOf(call.world.region(role.account, call.region.name)).isStsActive) {
          const message = `STS is not activated in this region for account:${role.account}.`;
          throw new AwsError('RegionDisabledException', message, { status: 403 });
        }
        const Expiration = new Date(Date.now() + durationOf(input, role, call.caller) * 1000);
        const managed = (input.PolicyArns ?? []).map(({ arn = '' }) => managedPolicy(call.world, role.account, arn));
        const session = {
          ...sessionOf(input.RoleArn ?? '', input.RoleSessionName ?? ''),
          sessionPolicies: input.Policy ? [JSON.parse(input.Policy), ...managed] : managed,
        };
        const issued = issueCredentials(call.world, session, Expiration.getTime());
        return {
          AssumedRoleUser: { Arn: session.arn, AssumedRoleId: session.userId },
          Credentials: {
            AccessKeyId: issued.accessKeyId,
            SecretAccessKey: issued.secretAccessKey,
            SessionToken: issued.sessionToken,
            Expiration,
          },
        };
      },
    },
  },
});
