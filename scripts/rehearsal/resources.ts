import type { DescribeChangeSetOutput } from '@aws-sdk/client-cloudformation';
import { SSM } from '@aws-sdk/client-ssm';
import type { LabStack, UpdateResult } from './lab.ts';
import { Inconclusive } from './trial.ts';

export const topic = (Properties?: object) => ({ Type: 'AWS::SNS::Topic', Properties });

export const parameter = (Value: unknown, more: object = {}) => ({
  Type: 'AWS::SSM::Parameter',
  Properties: { Type: 'String', Value, ...more },
});

export async function storedValue(stack: LabStack, logicalId: string): Promise<string | undefined> {
  const { physicalId: Name } = await stack.resource(logicalId);
  return (await stack.lab.session.client(SSM).getParameter({ Name })).Parameter?.Value;
}

const TRUSTS_LAMBDA = {
  Version: '2012-10-17',
  Statement: [{ Effect: 'Allow', Principal: { Service: 'lambda.amazonaws.com' }, Action: 'sts:AssumeRole' }],
};

/** A function that is never invoked, and its role. */
export const functionResources = (more: object) => ({
  Role: { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: TRUSTS_LAMBDA } },
  Function: {
    Type: 'AWS::Lambda::Function',
    Properties: {
      Role: { 'Fn::GetAtt': ['Role', 'Arn'] },
      Runtime: 'nodejs24.x',
      Handler: 'index.handler',
      Code: { ZipFile: 'exports.handler = async () => {};' },
      ...more,
    },
  },
});

export const rowOf = (changeSet: DescribeChangeSetOutput | undefined, logicalId: string) =>
  changeSet?.Changes?.find(({ ResourceChange }) => ResourceChange?.LogicalResourceId === logicalId)?.ResourceChange;

export const ABSENCE = /not ?found|not exist|unable to retrieve/i;

/** Whether the update failed for this reason. A failure for any other, such as a denial, answers nothing. */
export function failedFor(reason: RegExp, { status, failures }: UpdateResult): boolean {
  if (failures.some(({ ResourceStatusReason = '' }) => reason.test(ResourceStatusReason))) return true;
  if (status === 'UPDATE_COMPLETE' && failures.length === 0) return false;
  throw new Inconclusive(`The update ended in ${status} for another reason.`);
}

/** Whether the call fails in this way. Any other failure is thrown. */
export function isRefused(call: Promise<unknown>, refusal: RegExp): Promise<boolean> {
  return call.then(
    () => false,
    (error: Error) => {
      if (refusal.test(`${error.name}: ${error.message}`)) return true;
      throw error;
    },
  );
}
