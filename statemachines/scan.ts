import { Duration } from 'aws-cdk-lib';
import type { Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import {
  Choice,
  Condition,
  DistributedMap,
  Fail,
  type IChainable,
  JsonPath,
  Pass,
  Result,
  Succeed,
  Wait,
  WaitTime,
} from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import type { AccountOutcome } from '../core/hub/scans/scan-account.ts';
import { lambdaTask } from './lambda-task.ts';

// A turn costs nine history events, so a child that waits out the scan's twelve hours has about 13,000 of 25,000.
const BETWEEN_TURNS = Duration.seconds(30);

interface ScanSteps {
  coordinator: Lambda;
  worker: Lambda;
}

const nextIs = (outcome: AccountOutcome) => Condition.stringEquals('$.next', outcome);

/** Cursors and counts stay in the table. An account whose worker fails for good is left for the last step to name. */
function oneAccount(scope: Construct, worker: Lambda): IChainable {
  const scan = lambdaTask(scope, 'Scan the account', { work: worker });
  const wait = new Wait(scope, 'Wait for the other scan', { time: WaitTime.duration(BETWEEN_TURNS) });
  // The outputs of all children together must fit one state's 256 KB.
  const done = new Pass(scope, 'Leave the account', { result: Result.fromObject({}) });
  return scan
    .addCatch(done)
    .next(
      new Choice(scope, 'Is the account done?')
        .when(nextIs('continue'), scan)
        .when(nextIs('wait'), wait.next(scan))
        .otherwise(done),
    );
}

export function scanDefinition(scope: Construct, { coordinator, worker }: ScanSteps): IChainable {
  const scanId = JsonPath.executionName;
  const plan = lambdaTask(scope, 'List the accounts', { work: coordinator, payload: { step: 'plan', scanId } });
  const finish = lambdaTask(scope, 'Record the outcome', { work: coordinator, payload: { step: 'finish', scanId } });
  const accounts = new DistributedMap(scope, 'Each account', {
    itemsPath: '$.accounts',
    itemSelector: { scanId: JsonPath.stringAt('$.scanId'), account: JsonPath.stringAt('$$.Map.Item.Value') },
    maxConcurrencyPath: '$.workers',
    resultPath: JsonPath.DISCARD,
  }).itemProcessor(oneAccount(scope, worker));

  return plan
    .addCatch(finish)
    .next(accounts.addCatch(finish))
    .next(finish)
    .next(
      new Choice(scope, 'Did the scan run?')
        .when(Condition.stringEquals('$.state', 'failed'), new Fail(scope, 'Scan failed', { error: 'ScanFailed' }))
        .otherwise(new Succeed(scope, 'Scan ended')),
    );
}
