import { Token } from 'aws-cdk-lib';
import { ManagedPolicy, PermissionsBoundary } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { UnwedgeError } from '../core/model/errors.ts';

const POLICY_NAME = /^([\w+=,.@-]+\/)*[\w+=,.@-]{1,128}$/;

export interface BoundaryProps {
  /** A managed policy's name, after its path if it has one. It bounds every role, so each account must have it. */
  permissionsBoundaryName?: string;
}

/** By name, since a boundary must be in its role's own account and one member template serves them all. */
export function boundRoles(scope: Construct, { permissionsBoundaryName: name }: BoundaryProps): void {
  if (name === undefined) return;
  if (!Token.isUnresolved(name) && !POLICY_NAME.test(name)) {
    const expected = "a policy's name such as Boundary or security/Boundary, not its ARN";
    throw new UnwedgeError('BadInput', `permissionsBoundaryName must be ${expected}.`);
  }
  PermissionsBoundary.of(scope).apply(ManagedPolicy.fromManagedPolicyName(scope, 'Boundary', name));
}
