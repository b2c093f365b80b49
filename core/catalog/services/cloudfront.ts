import { itsId, type Types } from '../description.ts';

export const holdNoData = `
  AWS::CloudFront::(CachePolicy|CloudFrontOriginAccessIdentity|Distribution|Function|OriginAccessControl)
  AWS::CloudFront::(OriginRequestPolicy|ResponseHeadersPolicy)`;
export const haveUrl = 'AWS::CloudFront::Distribution';
export const carryIdentity = 'AWS::CloudFront::(CloudFrontOriginAccessIdentity|Distribution)';

export const types = {
  'AWS::CloudFront::Distribution': { attributes: { Id: itsId } },
} satisfies Types;
