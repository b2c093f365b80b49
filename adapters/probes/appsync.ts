import {
  AppSyncClient,
  GetDataSourceCommand,
  GetFunctionCommand,
  GetGraphqlApiCommand,
  GetResolverCommand,
  paginateListGraphqlApis,
} from '@aws-sdk/client-appsync';
import { answers } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { arnOf, defineService, OPAQUE_ID } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const API = /^(?:arn:[\w-]+:appsync:[\w-]+:\d{12}:apis\/)?([a-z\d-]{20,40})$/;
const common = { goneOn: ['NotFoundException'] };

const getApi = (aws: AppSyncClient, apiId: string) => answers(aws.send(new GetGraphqlApiCommand({ apiId })));
const schemaApi = ({ text }: ProbedResource) => text('ApiId', API);

const api = {
  ...common,
  call: 'GetGraphqlApi',
  list: listOf(
    'ListGraphqlApis',
    (client: AppSyncClient) => paginateListGraphqlApis({ client }, { maxResults: 25 }),
    (page) => page.graphqlApis?.map((each) => each.apiId),
  ),
};

export const service = defineService<AppSyncClient>({
  client: AppSyncClient,
  eventSource: 'appsync.amazonaws.com',
  probes: {
    'AWS::AppSync::GraphQLApi': {
      ...api,
      idIsNeverReissued: true,
      deletedBy: { DeleteGraphqlApi: 'apiId' },
      id: API,
      read: (aws, { id, share }) => share(aws, getApi, id),
    },
    // No call deletes a schema: it goes with its API.
    'AWS::AppSync::GraphQLSchema': {
      ...api,
      needs: ['ApiId'],
      id: OPAQUE_ID,
      read: async (aws, subject) => subject.share(aws, getApi, schemaApi(subject)),
      key: schemaApi,
    },
    'AWS::AppSync::DataSource': {
      ...common,
      deletedBy: { DeleteDataSource: 'apiId' },
      id: arnOf('appsync', /apis\/([\w-]+\/datasources\/\w+)/),
      call: 'GetDataSource',
      read(aws, { id }) {
        const [apiId, , name] = id.split('/');
        return answers(aws.send(new GetDataSourceCommand({ apiId, name })));
      },
    },
    'AWS::AppSync::FunctionConfiguration': {
      ...common,
      idIsNeverReissued: true,
      deletedBy: { DeleteFunction: 'functionId' },
      id: arnOf('appsync', /apis\/([\w-]+\/functions\/\w+)/),
      call: 'GetFunction',
      read(aws, { id }) {
        const [apiId, , functionId] = id.split('/');
        return answers(aws.send(new GetFunctionCommand({ apiId, functionId })));
      },
    },
    'AWS::AppSync::Resolver': {
      ...common,
      deletedBy: { DeleteResolver: 'apiId' },
      id: arnOf('appsync', /apis\/([\w-]+\/types\/\w+\/resolvers\/\w+)/),
      call: 'GetResolver',
      read(aws, { id }) {
        const [apiId, , typeName, , fieldName] = id.split('/');
        return answers(aws.send(new GetResolverCommand({ apiId, typeName, fieldName })));
      },
    },
  },
});
