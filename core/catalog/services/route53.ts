import { itsId, type Types } from '../description.ts';

export const holdData = 'AWS::Route53::HostedZone';
export const holdNoData = 'AWS::Route53::(HealthCheck|RecordSet|RecordSetGroup)';

export const types = {
  'AWS::Route53::HostedZone': { attributes: { Id: itsId } },
} satisfies Types;
