import { ID_AS_ARN, type Types } from '../description.ts';

export const holdNoData = `
  AWS::AppSync::(DataSource|DomainName|DomainNameApiAssociation|FunctionConfiguration|GraphQLApi|GraphQLSchema)
  AWS::AppSync::(Resolver|SourceApiAssociation)`;
export const haveUrl = 'AWS::AppSync::GraphQLApi';
export const carryIdentity = 'AWS::AppSync::(ApiKey|DomainName)';

export const types = {
  'AWS::AppSync::GraphQLApi': { attributes: { Arn: ID_AS_ARN, ApiId: /:apis\/([^/]+)$/ } },
} satisfies Types;
