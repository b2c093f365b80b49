import { readdirSync, readFileSync } from 'node:fs';
import { credentialVariables } from '../../sandbox/iam/credentials.ts';
import { deploy } from './stacks.ts';

const POLICY_FOLDER = new URL('../../docs/policies/', import.meta.url);

export const POLICY_NAMES = readdirSync(POLICY_FOLDER).map((file) => file.replace('.json', ''));
export const CLOUD_CONTROL = POLICY_NAMES.filter((name) => name.startsWith('cloud-control'));
export const OPERATOR = 'arn:aws:iam::111111111111:role/teams/Operator';

export const documentedPolicy = (name) =>
  JSON.parse(
    readFileSync(new URL(`${name}.json`, POLICY_FOLDER), 'utf8').replaceAll('YOUR-TEMPLATE-BUCKET', 'templates'),
  );

/** Gives the role `Operator` just these policies, documented ones by name. Gives a session's variables. */
export async function operatorWith(sandbox, ...policies) {
  const Policies = policies.map((policy, index) => ({
    PolicyName: `policy${index}`,
    PolicyDocument: typeof policy === 'string' ? documentedPolicy(policy) : policy,
  }));
  const Properties = { RoleName: 'Operator', Path: '/teams/', AssumeRolePolicyDocument: { Statement: [] }, Policies };
  await deploy(sandbox, 'Access', { Resources: { Role: { Type: 'AWS::IAM::Role', Properties } } });
  return credentialVariables(sandbox.roleCredentials(OPERATOR));
}
