import { Stack } from 'aws-cdk-lib';
import { AccountPrincipal, ManagedPolicy, PolicyStatement, Role } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { cloudControlPolicies, probeStatements, type ReadStatement } from '../../core/catalog/policies.ts';
import { BACKUP_ACTIONS } from '../../core/catalog/remedies.ts';
import { HUB_ROLE_PATHS, type MemberRole, memberRoleName } from '../../core/hub/names.ts';
import { SCAN_ACTIONS } from '../../core/scan/permissions.ts';
import { acknowledge } from '../acknowledge.ts';

export function memberRole(scope: Construct, kind: MemberRole, hubAccount: string): Role {
  const { partition, region } = Stack.of(scope);
  // Naming the hub's roles outright would break the trust whenever the hub made one of them anew.
  const hubRoles = `arn:${partition}:iam::${hubAccount}:role${HUB_ROLE_PATHS[kind]}*`;
  return new Role(scope, 'Role', {
    roleName: memberRoleName(kind, region),
    description: `Lets the Unwedge hub ${kind} this account's stacks`,
    assumedBy: new AccountPrincipal(hubAccount).withConditions({ ArnLike: { 'aws:PrincipalArn': hubRoles } }),
  });
}

/** Everything that a scan reads, as the statements of several policies. Those that deny come first. */
export function readPolicies(): ReadStatement[][] {
  const Action = [...SCAN_ACTIONS, ...BACKUP_ACTIONS];
  const stacks: ReadStatement = { Sid: 'ReadStacks', Effect: 'Allow', Action, Resource: '*' };
  return [...cloudControlPolicies(), probeStatements(), [stacks]];
}

export function managedPolicy(scope: Construct, id: string, statements: object[], reason: string): ManagedPolicy {
  const policy = new ManagedPolicy(scope, id, { statements: statements.map((json) => PolicyStatement.fromJson(json)) });
  acknowledge(policy, 'IAM5', reason);
  return policy;
}
