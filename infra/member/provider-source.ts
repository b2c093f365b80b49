/**
 * A custom resource's provider, as text: a StackSet's template can have no assets.
 *
 * `source` defines `act(event, abortSignal)`, which gives `{ failure }` or `{ Data }`, and `idOf(event)`. The response URL
 * is a credential, and is never logged.
 */
export const providerSource = (source: string): string =>
  `
const { setTimeout: sleep } = require('node:timers/promises');

const TIME_TO_RESPOND_MS = 40000;
${source}
async function respond(url, body) {
  for (const pause of [0, 250, 1000, 4000]) {
    await sleep(pause);
    // A Buffer, because text would get a Content-Type that the URL was not signed for.
    const request = { method: 'PUT', body: Buffer.from(JSON.stringify(body)), signal: AbortSignal.timeout(8000) };
    if (await fetch(url, request).then(({ ok }) => ok, () => false)) return;
  }
  throw new Error('CloudFormation did not take the response.');
}

exports.handler = async (event, context) => {
  const { RequestType, StackId, RequestId, LogicalResourceId } = event;
  const abortSignal = AbortSignal.timeout(Math.max(1, context.getRemainingTimeInMillis() - TIME_TO_RESPOND_MS));
  const { failure, Data } = await act(event, abortSignal);
  const keepsId = RequestType === 'Delete' || (RequestType === 'Update' && failure);
  const PhysicalResourceId = keepsId ? event.PhysicalResourceId : idOf(event);
  const Status = failure ? 'FAILED' : 'SUCCESS';
  const Reason = failure?.slice(0, 1000);
  console.log(JSON.stringify({ RequestType, StackId, RequestId, Status, Reason }));
  await respond(event.ResponseURL, { Status, Reason, Data, PhysicalResourceId, StackId, RequestId, LogicalResourceId });
};
`.trimStart();
