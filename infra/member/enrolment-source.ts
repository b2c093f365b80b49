import { providerSource } from './provider-source.ts';

/**
 * The physical id names the hub, so it is the same on every retry and changes only when the member moves to another
 * hub. A Delete succeeds when the hub is gone or no longer lets the member in, so that a member can always be removed.
 */
export const ENROLMENT_SOURCE = providerSource(`
const { LambdaClient, InvokeCommand } = require('@aws-sdk/client-lambda');

const HUB_IS_GONE = ['ResourceNotFoundException', 'AccessDeniedException'];

const idOf = ({ ResourceProperties }) => 'enrolled-with-' + ResourceProperties.Hub;

async function act({ RequestType, StackId, ResourceProperties: { Hub, Repair, RecreateIam, Revert } }, abortSignal) {
  const action = RequestType === 'Delete' ? 'withdraw' : 'enrol';
  const payload = JSON.stringify({ action, stackId: StackId, repair: Repair, recreateIam: RecreateIam, revert: Revert });
  try {
    // A StackSet enrols many members at once, and a hub with few executions takes them in turn.
    const lambda = new LambdaClient({ region: Hub.split(':')[3], maxAttempts: 10 });
    const reply = await lambda.send(new InvokeCommand({ FunctionName: Hub, Payload: payload }), { abortSignal });
    return reply.FunctionError ? { failure: 'The hub refused: ' + JSON.parse(Buffer.from(reply.Payload)).errorMessage } : {};
  } catch (error) {
    if (action === 'withdraw' && HUB_IS_GONE.includes(error.name)) return {};
    return { failure: 'The hub was not reached (' + error.name + '). Check its account, region and organization.id.' };
  }
}
`);
