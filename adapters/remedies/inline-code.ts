import { strToU8, zipSync } from 'fflate';

// CloudFormation packs inline code with a module that answers it for a custom resource. These two have the interface
// that its user guide gives for that module.

const NODE_RESPONSE = `exports.SUCCESS = 'SUCCESS';
exports.FAILED = 'FAILED';
exports.send = (event, context, Status, Data, physicalResourceId, noEcho) =>
  new Promise((resolve) => {
    const { StackId, RequestId, LogicalResourceId, ResponseURL } = event;
    const body = JSON.stringify({
      Status, Data, StackId, RequestId, LogicalResourceId,
      Reason: 'See the log stream ' + context.logStreamName,
      PhysicalResourceId: physicalResourceId || context.logStreamName,
      NoEcho: Boolean(noEcho),
    });
    const finish = (outcome) => {
      console.log('Answered CloudFormation: ' + outcome);
      if (context.done) context.done();
      resolve();
    };
    const headers = { 'content-type': '', 'content-length': Buffer.byteLength(body) };
    require('https')
      .request(ResponseURL, { method: 'PUT', headers }, (reply) => finish(reply.resume().statusCode))
      .on('error', finish)
      .end(body);
  });
`;

const PYTHON_RESPONSE = `import json
import urllib.request

SUCCESS = "SUCCESS"
FAILED = "FAILED"

def send(event, context, responseStatus, responseData, physicalResourceId=None, noEcho=False, reason=None):
    body = {key: event[key] for key in ("StackId", "RequestId", "LogicalResourceId")}
    body.update(
        Status=responseStatus,
        Data=responseData,
        Reason=reason or "See the log stream " + context.log_stream_name,
        PhysicalResourceId=physicalResourceId or context.log_stream_name,
        NoEcho=noEcho,
    )
    request = urllib.request.Request(event["ResponseURL"], json.dumps(body).encode(), {"content-type": ""}, method="PUT")
    try:
        print("Answered CloudFormation:", urllib.request.urlopen(request).status)
    except Exception as error:
        print("Could not answer CloudFormation:", error)
`;

const READABLE_BY_ALL = { os: 3, attrs: 0o100644 * 2 ** 16 };

/** CloudFormation puts inline code in a file called `index`. Node's code asks for the module by name or by path. */
export function zipInline(code: string, runtime = ''): Uint8Array {
  const files = runtime.startsWith('python')
    ? { 'index.py': code, 'cfnresponse.py': PYTHON_RESPONSE }
    : { 'index.js': code, 'cfn-response.js': NODE_RESPONSE, 'node_modules/cfn-response.js': NODE_RESPONSE };
  const needed = Object.entries(files).slice(0, /cfn-?response/.test(code) ? undefined : 1);
  return zipSync(Object.fromEntries(needed.map(([name, text]) => [name, strToU8(text)])), READABLE_BY_ALL);
}
