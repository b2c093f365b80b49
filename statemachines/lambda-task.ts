import { Duration } from 'aws-cdk-lib';
import type { Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import { JitterType, type RetryProps, TaskInput, Timeout } from 'aws-cdk-lib/aws-stepfunctions';
import { LambdaInvoke } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import type { Construct } from 'constructs';
import type { ErrorCode } from '../core/model/errors.ts';

const WORTH_ANOTHER_TRY: ErrorCode[] = [
  'Throttled',
  'Unreachable',
  'AwsFailure',
  'StoreFailure',
  'StoreConflict',
  'LockLost',
];
const NO_USE_RETRYING: ErrorCode[] = ['DamagedRecord', 'UnknownOperation', 'AccessDenied', 'BadInput'];

// Eight tries over up to four minutes ride out Lambda's own throttling, a busy table or a short outage.
const WHILE_SERVICES_FALTER: RetryProps = {
  errors: [
    'Lambda.TooManyRequestsException',
    'Lambda.ServiceException',
    'Lambda.SdkClientException',
    ...WORTH_ANOTHER_TRY,
  ],
  interval: Duration.seconds(2),
  backoffRate: 2,
  maxDelay: Duration.minutes(1),
  jitterStrategy: JitterType.FULL,
  maxAttempts: 8,
};

// These need a person. Naming them here keeps them from the retry below.
const NEVER: RetryProps = { errors: NO_USE_RETRYING, maxAttempts: 0 };

// A worker that timed out, ran out of memory or crashed has saved its progress, so its successor goes on from there.
// A scan's successors take on less and less, and need all three tries to get past a stack that is to blame.
const AFTER_A_CRASH: RetryProps = {
  errors: ['States.ALL'],
  interval: Duration.seconds(10),
  backoffRate: 2,
  maxAttempts: 3,
};

// The States Language gives a task 60 seconds unless told otherwise, and a retry would then run beside the first try.
const outlasting = ({ timeout = Duration.minutes(15) }: Lambda) => Timeout.duration(timeout.plus(Duration.minutes(1)));

/** A state whose output is the function's reply alone. */
export function lambdaTask(
  scope: Construct,
  name: string,
  props: { work: Lambda; payload?: Record<string, unknown>; comment?: string },
): LambdaInvoke {
  const task = new LambdaInvoke(scope, name, {
    lambdaFunction: props.work,
    comment: props.comment,
    payload: props.payload && TaskInput.fromObject(props.payload),
    payloadResponseOnly: true,
    retryOnServiceExceptions: false,
    taskTimeout: outlasting(props.work),
  });
  for (const retry of [WHILE_SERVICES_FALTER, NEVER, AFTER_A_CRASH]) task.addRetry(retry);
  return task;
}
