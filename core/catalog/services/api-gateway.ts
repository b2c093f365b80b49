import { itsId, itsName, type Types } from '../description.ts';

export const holdData = 'AWS::ApiGateway::ApiKey';
export const holdNoData = `
  AWS::ApiGateway::(Account|Authorizer|BasePathMapping|ClientCertificate|Deployment|DocumentationPart)
  AWS::ApiGateway::(DocumentationVersion|DomainName|GatewayResponse|Method|Model|RequestValidator|Resource|RestApi)
  AWS::ApiGateway::(Stage|UsagePlan|UsagePlanKey|VpcLink)
  AWS::ApiGatewayV2::(Api|ApiMapping|Authorizer|Deployment|DomainName|Integration|IntegrationResponse|Model|Route)
  AWS::ApiGatewayV2::(RouteResponse|Stage|VpcLink)`;
export const haveUrl = 'AWS::ApiGateway::RestApi AWS::ApiGatewayV2::Api';
export const carryIdentity = 'AWS::ApiGateway::(ApiKey|ClientCertificate)';

export const types = {
  'AWS::ApiGateway::Resource': { attributes: { ResourceId: itsName } },
  'AWS::ApiGateway::RestApi': { attributes: { RestApiId: itsId } },
  'AWS::ApiGatewayV2::Api': { attributes: { ApiId: itsId } },
} satisfies Types;
