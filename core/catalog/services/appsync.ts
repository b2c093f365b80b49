import { ID_AS_ARN, type Types } from '../description.ts';

export const holdNoData = 'AWS::AppSync::(DataSource|FunctionConfiguration|GraphQLApi|GraphQLSchema|Resolver)';
export const carryIdentity = 'AWS::AppSync::ApiKey';

export const types = {
  'AWS::AppSync::GraphQLApi': { attributes: { Arn: ID_AS_ARN, ApiId: /:apis\/([^/]+)$/ } },
} satisfies Types;
