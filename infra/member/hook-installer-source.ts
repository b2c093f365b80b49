import { COMPONENT_TAG } from '../../core/model/tokens.ts';
import { providerSource } from './provider-source.ts';

export const HOOK_STACK_PREFIX = 'unwedge-hook-';
const RESERVED_EXECUTIONS = 25;

const HOOK_TEMPLATE = {
  Description: "Unwedge's deploy Hook. The member stack makes, updates and deletes this stack",
  Parameters: Object.fromEntries(['Relay', 'Invoker', 'Member', 'Mode'].map((name) => [name, { Type: 'String' }])),
  Resources: {
    Hook: {
      Type: 'AWS::CloudFormation::LambdaHook',
      Properties: {
        Alias: 'Unwedge::Update::Preflight',
        LambdaFunction: { Ref: 'Relay' },
        ExecutionRole: { Ref: 'Invoker' },
        FailureMode: { Ref: 'Mode' },
        HookStatus: 'ENABLED',
        TargetOperations: ['STACK'],
        TargetFilters: { Actions: ['UPDATE'] },
        // So that the Hook can always be turned off, even when its function is broken.
        StackFilters: {
          FilteringCriteria: 'ALL',
          StackNames: { Exclude: [{ Ref: 'Member' }, { Ref: 'AWS::StackName' }] },
        },
      },
    },
  },
};

/**
 * Keeps the Hook in a stack of its own. Where a region lacks the Hook's type, CloudFormation refuses any template that
 * holds one, even under a false condition.
 *
 * A Hook in FAIL mode also fails a deploy when Lambda throttles its function. So it blocks only where executions can be
 * set aside for that function, and elsewhere it warns.
 */
export const HOOK_INSTALLER_SOURCE = providerSource(`
const { CloudFormation } = require('@aws-sdk/client-cloudformation');
const { Lambda } = require('@aws-sdk/client-lambda');

const TemplateBody = JSON.stringify(${JSON.stringify(HOOK_TEMPLATE)});
const stacks = new CloudFormation({ maxAttempts: 6 });

const idOf = ({ StackId }) => '${HOOK_STACK_PREFIX}' + StackId.split('/')[2];

const unless = (expected) => (error) => {
  if (!expected.test(error.name + ': ' + error.message)) throw error;
};

async function statusAtRest(StackName, abortSignal) {
  for (let wait = 100; ; wait = Math.min(wait * 2, 5000)) {
    const reply = await stacks.describeStacks({ StackName }, { abortSignal }).catch(unless(/does not exist/));
    const status = reply?.Stacks[0].StackStatus;
    if (!status?.endsWith('_IN_PROGRESS')) return status;
    await sleep(wait);
  }
}

async function install(StackName, { Relay, Invoker, Member }, abortSignal) {
  const reservation = { FunctionName: Relay, ReservedConcurrentExecutions: ${RESERVED_EXECUTIONS} };
  const isReserved = await new Lambda({ maxAttempts: 6 })
    .putFunctionConcurrency(reservation, { abortSignal })
    .catch(unless(/^InvalidParameterValueException/));
  const Mode = isReserved ? 'FAIL' : 'WARN';
  const values = Object.entries({ Relay, Invoker, Member, Mode });
  const Parameters = values.map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue }));
  const request = { StackName, TemplateBody, Parameters, Tags: [{ Key: '${COMPONENT_TAG}', Value: 'member' }] };
  const isChanging = (await statusAtRest(StackName, abortSignal))
    ? await stacks.updateStack(request, { abortSignal }).catch(unless(/No updates are to be performed/))
    : await stacks.createStack(request, { abortSignal });
  const status = await statusAtRest(StackName, abortSignal);
  const isDone = !isChanging || ['CREATE_COMPLETE', 'UPDATE_COMPLETE'].includes(status);
  return isDone ? { Data: { Mode } } : { failure: 'The stack ' + StackName + ' is ' + status + '. Its events say why.' };
}

async function remove(StackName, abortSignal) {
  if (await statusAtRest(StackName, abortSignal)) await stacks.deleteStack({ StackName }, { abortSignal });
  return (await statusAtRest(StackName, abortSignal)) ? { failure: 'The stack ' + StackName + ' was not deleted.' } : {};
}

function act(event, abortSignal) {
  const name = idOf(event);
  const work = event.RequestType === 'Delete' ? remove(name, abortSignal) : install(name, event.ResourceProperties, abortSignal);
  return work.catch((error) => ({ failure: 'The Hook was not changed (' + error.name + '): ' + error.message }));
}
`);
