import { itsId, type Types } from '../description.ts';

export const holdNoData = 'AWS::CloudFront::(CachePolicy|Distribution|OriginAccessControl)';
export const carryIdentity = 'AWS::CloudFront::Distribution';

export const types = {
  'AWS::CloudFront::Distribution': { attributes: { Id: itsId } },
} satisfies Types;
