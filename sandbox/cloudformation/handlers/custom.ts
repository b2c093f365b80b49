import { callCustomResource } from '../../runtime/custom-resources.ts';
import type { Region } from '../../world.ts';
import { Failure } from '../failure.ts';
import type { Desired, Identity, Instance } from '../model.ts';
import { type Mapping, withStringScalars } from '../template/values.ts';
import { generatedName } from '../types/generic.ts';
import type { Handler, Job } from './handler.ts';
import { requireCall } from './rights.ts';

export const customHandler: Handler = {
  create: (job, desired) => send(job, 'Create', desired),
  update(job, current, desired) {
    if (current.declared.Properties.ServiceToken !== desired.declared.Properties.ServiceToken) {
      throw new Failure('Modifying service token is not allowed.');
    }
    return send(job, 'Update', desired, current);
  },
  async delete(job, current) {
    await send(job, 'Delete', current, current);
  },
};

async function send(
  { stack, record, operation }: Job,
  requestType: 'Create' | 'Update' | 'Delete',
  desired: Desired,
  current?: Instance,
): Promise<Identity> {
  const propertiesOf = ({ declared }: Desired) => withStringScalars(declared.Properties) as Mapping;
  const token = String(desired.declared.Properties.ServiceToken);
  requireCall(stack.region, operation.actor, token.includes(':sns:') ? 'sns:Publish' : 'lambda:InvokeFunction', token);
  if (!providerExists(stack.region, token)) {
    throw new Failure(
      token.includes(':sns:')
        ? 'Topic does not exist (Service: AmazonSNS; Status Code: 404; Error Code: NotFound)'
        : `Function not found: ${token} (Service: AWSLambda; Status Code: 404; Error Code: ResourceNotFoundException)`,
    );
  }
  const reply = await callCustomResource(stack.region, {
    RequestType: requestType,
    ServiceToken: token,
    StackId: stack.id,
    LogicalResourceId: record.logicalId,
    ResourceType: record.type,
    ResourceProperties: propertiesOf(desired),
    ...(current && { PhysicalResourceId: current.physicalId }),
    ...(current && requestType === 'Update' && { OldResourceProperties: propertiesOf(current) }),
  });
  if (reply && reply.Status !== 'SUCCESS') {
    throw new Failure(`Received response status [FAILED] from custom resource. Message returned: ${reply.Reason}`);
  }
  const physicalId = reply?.PhysicalResourceId ?? current?.physicalId ?? generatedName(stack.name, record.logicalId)();
  return { physicalId, key: physicalId, attributes: reply ? (reply.Data ?? {}) : { [ANY_ATTRIBUTE]: physicalId } };
}

/** A provider with no code to run answers every `Fn::GetAtt` with the value under this key. */
export const ANY_ATTRIBUTE = '*';

function providerExists(region: Region, token: string): boolean {
  const [, , service, , , , functionName] = token.split(':');
  const { resources } = region.world.regionOf(token);
  const provider =
    service === 'sns' ? resources.get('AWS::SNS::Topic', token) : resources.get('AWS::Lambda::Function', functionName);
  return provider !== undefined;
}
