import { itsId, itsName, type Types } from '../description.ts';

export const holdData = 'AWS::ApiGateway::ApiKey';
export const holdNoData = `
  AWS::ApiGateway::(Authorizer|BasePathMapping|Deployment|DomainName|Method|Resource|RestApi|Stage|UsagePlan)
  AWS::ApiGateway::UsagePlanKey
  AWS::ApiGatewayV2::(Api|ApiMapping|Authorizer|Deployment|DomainName|Integration|Route|Stage)`;
export const carryIdentity = 'AWS::ApiGateway::ApiKey';

export const types = {
  'AWS::ApiGateway::Resource': { attributes: { ResourceId: itsName } },
  'AWS::ApiGateway::RestApi': { attributes: { RestApiId: itsId } },
  'AWS::ApiGatewayV2::Api': { attributes: { ApiId: itsId } },
} satisfies Types;
