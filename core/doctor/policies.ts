import { cloudControlPolicies, denialsBeside, probeStatements } from '../catalog/policies.ts';
import { BACKUP_ACTIONS } from '../catalog/remedies.ts';
import { digestOf } from '../model/digest.ts';
import { allow, type Grant } from '../model/grant.ts';
import type { Place } from '../model/place.ts';
import type { RepairOptions } from '../repair/ports.ts';
import { repairRoleStatements } from '../repair/session-policy.ts';
import { SCAN_ACTIONS } from '../scan/permissions.ts';

const ANYWHERE: Place = { partition: '*', account: '*', region: '*' };
export const SIMULATE_ACTION = 'iam:SimulatePrincipalPolicy';

const NATIVE_DRIFT_ACTIONS = [
  'cloudformation:BatchDescribeTypeConfigurations',
  'cloudformation:DescribeStackDriftDetectionStatus',
  'cloudformation:DescribeStackResourceDrifts',
  'cloudformation:DescribeStackSetOperation',
  'cloudformation:DetectStackDrift',
  'cloudformation:DetectStackResourceDrift',
  'cloudformation:DetectStackSetDrift',
  'cloudformation:ListStackInstances',
  // CloudFormation checks with the caller's rights that it is a delegated administrator.
  'organizations:ListDelegatedAdministrators',
];

export const stackReadGrants = (): Grant[] => [allow([...SCAN_ACTIONS, ...BACKUP_ACTIONS], ['*'])];

export const probeGrants = (): Grant[] =>
  probeStatements().flatMap(({ Effect, Action, Resource }) => (Effect === 'Allow' ? [allow(Action, [Resource])] : []));

/** What a repair needs for this option, beyond what it needs without it. */
export function grantsAddedBy(option: RepairOptions, place: Place): Grant[] {
  const usual = new Set(repairRoleStatements(place, {}).map(digestOf));
  return repairRoleStatements(place, option).filter((grant) => !usual.has(digestOf(grant)));
}

/** The statements of each managed policy for a user of the CLI, by its name. */
export function cliPolicies(templateBucket: string): Record<string, object[]> {
  const cloudControl = cloudControlPolicies();
  const allowing = cloudControl.filter((statements) => statements.every(({ Effect }) => Effect === 'Allow'));
  return {
    read: [...stackReadGrants(), ...probeStatements(), allow([SIMULATE_ACTION], ['*'])],
    native: [allow(NATIVE_DRIFT_ACTIONS, ['*'])],
    repair: repairRoleStatements(ANYWHERE, {}),
    'repair-iam': grantsAddedBy({ allowIam: true }, ANYWHERE),
    'repair-revert': grantsAddedBy({ allowRevert: true }, ANYWHERE),
    'template-bucket': grantsAddedBy({ templateBucket }, ANYWHERE),
    ...Object.fromEntries(allowing.map((statements, index) => [`cloud-control-${index + 1}`, statements])),
    'no-values': cloudControl.filter((statements) => !allowing.includes(statements)).flat(),
    'no-values-beside-repair': denialsBeside(repairRoleStatements(ANYWHERE, { templateBucket })),
  };
}
