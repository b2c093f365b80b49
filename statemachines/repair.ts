import type { Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import {
  Choice,
  Condition,
  Fail,
  type IChainable,
  JsonPath,
  Pass,
  Succeed,
  Wait,
  WaitTime,
} from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { PHASES, type Progress, WORKING_PHASES } from '../core/model/phases.ts';
import { lambdaTask } from './lambda-task.ts';

// A step with every retry, a wait and both choices is 44 history events, and an execution dies at 25,000.
const MAX_STEPS = 500;

const nextIs = (next: Progress['next']) => Condition.stringEquals('$.next', next);

/**
 * The journal says what comes next, never the execution. So any execution can take up any operation: to resume is to
 * start a new one, which repeats every safety check, where a redrive would skip those that had passed.
 */
export function repairDefinition(scope: Construct, step: Lambda): IChainable {
  const operationId = JsonPath.stringAt('$.operationId');
  const worker = JsonPath.executionName;
  const stranded = new Fail(scope, 'Stranded', {
    errorPath: '$.Error',
    comment: 'The journal is intact. The next scan starts a new execution.',
  });
  const whichPhase = new Choice(scope, 'Which phase?');
  const whatNext = new Choice(scope, 'What next?');
  const rest = new Succeed(scope, 'Nothing left for a worker');

  const task = (name: string, comment: string) =>
    lambdaTask(scope, name, { work: step, comment }).addCatch(stranded).next(whatNext);
  for (const phase of WORKING_PHASES) {
    whichPhase.when(Condition.stringEquals('$.phase', phase), task(phase, PHASES[phase].summary));
  }
  const fromJournal = task('Take up the operation', 'Takes a step in whichever phase the journal names');
  whichPhase.otherwise(fromJournal);

  const handOver = lambdaTask(scope, 'Hand over to a new execution', {
    work: step,
    payload: { handOver: true, operationId, worker },
  });
  whatNext
    .when(nextIs('stop'), rest)
    .when(Condition.numberGreaterThanEquals('$.steps', MAX_STEPS), handOver.addCatch(stranded).next(rest))
    .when(nextIs('wait'), new Wait(scope, 'Wait', { time: WaitTime.secondsPath('$.waitSeconds') }).next(whichPhase))
    .otherwise(whichPhase);

  return new Pass(scope, 'Begin', { parameters: { operationId, worker, steps: 0 } }).next(fromJournal);
}
