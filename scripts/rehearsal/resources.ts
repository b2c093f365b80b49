import type { DescribeChangeSetOutput } from '@aws-sdk/client-cloudformation';
import type { UpdateResult } from './lab.ts';
import { Inconclusive } from './trial.ts';

export const topic = (Properties?: object) => ({ Type: 'AWS::SNS::Topic', Properties });

export const parameter = (Value: unknown, more: object = {}) => ({
  Type: 'AWS::SSM::Parameter',
  Properties: { Type: 'String', Value, ...more },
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
