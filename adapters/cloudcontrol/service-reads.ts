import { OWN_TYPES } from '../../core/catalog/own-types.generated.ts';
import type { ServiceReads } from '../../core/model/ports/property-reader.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';
import { SERVICES } from '../probes/services.generated.ts';

export function awsServiceReads(session: AwsSession): ServiceReads {
  return {
    async policyOf(type, physicalId) {
      const { service } = (await SERVICES[OWN_TYPES.get(type)?.service ?? '']?.()) ?? {};
      const policy = service?.probes[type]?.policy;
      if (!service || !policy) return undefined;
      const read = () => policy.read(session.client(service.client), physicalId);
      return unlessError(policy.action, policy.noneOn ?? [], read);
    },
    async misfits({ type, physicalId, properties }) {
      if (OWN_TYPES.get(type)?.service !== 'dynamodb') return [];
      const { describeTable, misfitsOf } = await import('../remedies/dynamodb-reads.ts');
      const live = await describeTable(session, physicalId);
      return live ? misfitsOf(live, properties) : [];
    },
    async hidesEnvironment(FunctionName) {
      const { LambdaClient, GetFunctionCommand } = await import('@aws-sdk/client-lambda');
      const read = () => session.client(LambdaClient).send(new GetFunctionCommand({ FunctionName }));
      return (await callAws('lambda:GetFunction', read)).Configuration?.Environment?.Error !== undefined;
    },
  };
}
