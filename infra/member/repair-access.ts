import { Duration, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { type IManagedPolicy, Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { denialsBeside } from '../../core/catalog/policies.ts';
import { grantsAddedBy } from '../../core/doctor/policies.ts';
import type { Grant } from '../../core/model/grant.ts';
import { repairRoleStatements } from '../../core/repair/session-policy.ts';
import { acknowledge } from '../acknowledge.ts';
import { privateBucket } from '../private-bucket.ts';
import { managedPolicy, memberRole, readPolicies } from './member-role.ts';
import { onlyWhen, type Switch } from './when.ts';

const NARROWED_LATER = 'Which stack or name will need repair is not known here. Each step is narrowed to its own.';

/** A managed policy has room for 6,144 characters, so this one leaves out what the role's others allow everywhere. */
function beyondReads(grants: Grant[]): Grant[] {
  const everywhere = readPolicies()
    .flat()
    .flatMap((one) => (one.Effect === 'Allow' && one.Resource === '*' ? one.Action : []));
  return grants
    .map((grant) => ({ ...grant, Action: grant.Action.filter((action) => !everywhere.includes(action)) }))
    .filter(({ Action }) => Action.length > 0);
}

interface RepairAccessProps {
  hubAccount: string;
  recreateIam: Switch;
  revert: Switch;
  /** The scan role's policies that allow: a repair proves absence again with the same probes. */
  reads: IManagedPolicy[];
}

/** The repair role, and the bucket in which it stages templates that are too large to send. */
export class RepairAccess extends Construct {
  readonly names: string[];

  constructor(scope: Construct, id: string, { hubAccount, recreateIam, revert, reads }: RepairAccessProps) {
    super(scope, id);
    // A repair takes its template away again, so the bucket is empty unless one was cut off in the last day.
    const { bucketName } = privateBucket(this, 'Staging', Duration.days(1), RemovalPolicy.DESTROY);
    const { partition, account, region } = Stack.of(this);
    const place = { partition, account, region };
    const grants = repairRoleStatements(place, { templateBucket: bucketName });

    const role = memberRole(this, 'repair', hubAccount);
    const denials = managedPolicy(this, 'Denials', denialsBeside(grants), 'These statements only deny.');
    for (const policy of [denials, ...reads, managedPolicy(this, 'Writes', beyondReads(grants), NARROWED_LATER)]) {
      role.addManagedPolicy(policy);
    }
    if (recreateIam) {
      const policy = managedPolicy(this, 'IamWrites', grantsAddedBy({ allowIam: true }, place), NARROWED_LATER);
      policy.attachToRole(role);
      onlyWhen(recreateIam, policy);
    }
    if (revert) {
      // Inline, since a role takes ten managed policies.
      const statements = grantsAddedBy({ allowRevert: true }, place).map((grant) => PolicyStatement.fromJson(grant));
      const policy = new Policy(this, 'Reverts', { statements, roles: [role] });
      acknowledge(policy, 'IAM5', NARROWED_LATER);
      onlyWhen(revert, policy);
    }
    this.names = [role.roleName, bucketName];
  }
}
