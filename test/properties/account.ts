import { useAccount } from '../detect/account.ts';
import { liveResource } from '../support/stacks.ts';

export { gapsOf, verdictsOf } from '../detect/account.ts';

export const resource = (type, Properties = {}) => ({ Type: `AWS::${type}`, Properties });
export const queue = (more = {}) => resource('SQS::Queue', { VisibilityTimeout: 30, ...more });
export const policy = (Action, Effect = 'Allow') => ({
  Version: '2012-10-17',
  Statement: [{ Effect, Action, Resource: '*' }],
});
export const trust = (Effect = 'Allow') => ({
  Version: '2012-10-17',
  Statement: [{ Effect, Action: 'sts:AssumeRole', Principal: { Service: 'lambda.amazonaws.com' } }],
});
export const role = (more = {}) => resource('IAM::Role', { AssumeRolePolicyDocument: trust(), ...more });
export const rule = (more) => ({ reason: 'Known', expires: '2999-01-01', ...more });

export const pathsOf = ({ findings }) =>
  findings
    .filter(({ verdict }) => verdict === 'modified')
    .flatMap(({ logicalId, differences }) => differences.map(({ path }) => `${logicalId} ${path}`));

export function useChangingAccount() {
  const aws = useAccount();
  /** Changes live properties behind CloudFormation's back. */
  aws.edit = (stack, logicalId, properties) => {
    const live = liveResource(aws.sandbox, stack, logicalId);
    live.properties = { ...live.properties, ...properties };
  };
  return aws;
}

/** A function that runs as the stack's `Role`. */
export const worker = (more = {}) =>
  resource('Lambda::Function', {
    Role: { 'Fn::GetAtt': ['Role', 'Arn'] },
    Code: { ZipFile: 'x' },
    Runtime: 'nodejs22.x',
    Handler: 'index.handler',
    ...more,
  });
