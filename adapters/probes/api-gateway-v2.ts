import {
  ApiGatewayV2Client,
  GetApiCommand,
  GetApiMappingsCommand,
  GetApisCommand,
  GetAuthorizersCommand,
  GetDeploymentCommand,
  GetDomainNameCommand,
  GetDomainNamesCommand,
  GetIntegrationsCommand,
  GetRoutesCommand,
  GetStagesCommand,
} from '@aws-sdk/client-apigatewayv2';
import { pagedByNextToken } from '../aws/paging.ts';
import { answers } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { amongChildren } from './runner/children.ts';
import { defineService } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

type Client = ApiGatewayV2Client;

const ID = /^[a-z\d]{5,12}$/;
const DOMAIN = /^[a-z\d*][a-z\d.-]+$/;
const MaxResults = '500';
const named = { actions: ['apigateway:GET'], goneOn: ['NotFoundException'] };
const generated = { ...named, id: ID, idIsNeverReissued: true };
const inApi = { ...generated, needs: ['ApiId'] };

const apiOf = ({ text }: ProbedResource) => text('ApiId', ID);

function inItsApi<Item>(
  fetch: (aws: Client, query: { ApiId: string; MaxResults: string; NextToken?: string }) => Promise<{ Items?: Item[] }>,
  idOf: (item: Item) => string | undefined,
) {
  return amongChildren(
    apiOf,
    (aws: Client, ApiId) => pagedByNextToken((NextToken) => fetch(aws, { ApiId, MaxResults, NextToken })),
    (page) => page.Items?.map(idOf),
  );
}

export const service = defineService<Client>({
  client: ApiGatewayV2Client,
  eventSource: 'apigateway.amazonaws.com',
  probes: {
    'AWS::ApiGatewayV2::Api': {
      ...generated,
      deletedBy: { DeleteApi: 'apiId' },
      call: 'GetApi',
      read: (aws, { id }) => answers(aws.send(new GetApiCommand({ ApiId: id }))),
      list: listOf(
        'GetApis',
        (aws) => pagedByNextToken((NextToken) => aws.send(new GetApisCommand({ MaxResults, NextToken }))),
        (page) => page.Items?.map((api) => api.ApiId),
      ),
    },
    'AWS::ApiGatewayV2::Stage': {
      ...named,
      needs: ['ApiId'],
      deletedBy: { DeleteStage: 'apiId' },
      id: /^(?:[\w-]+|\$default)$/,
      call: 'GetStages',
      read: inItsApi(
        (aws, query) => aws.send(new GetStagesCommand(query)),
        (stage) => stage.StageName,
      ),
    },
    'AWS::ApiGatewayV2::Route': {
      ...inApi,
      deletedBy: { DeleteRoute: 'routeId' },
      call: 'GetRoutes',
      read: inItsApi(
        (aws, query) => aws.send(new GetRoutesCommand(query)),
        (route) => route.RouteId,
      ),
    },
    'AWS::ApiGatewayV2::Integration': {
      ...inApi,
      deletedBy: { DeleteIntegration: 'integrationId' },
      call: 'GetIntegrations',
      read: inItsApi(
        (aws, query) => aws.send(new GetIntegrationsCommand(query)),
        (integration) => integration.IntegrationId,
      ),
    },
    'AWS::ApiGatewayV2::Authorizer': {
      ...inApi,
      deletedBy: { DeleteAuthorizer: 'authorizerId' },
      call: 'GetAuthorizers',
      read: inItsApi(
        (aws, query) => aws.send(new GetAuthorizersCommand(query)),
        (authorizer) => authorizer.AuthorizerId,
      ),
    },
    'AWS::ApiGatewayV2::Deployment': {
      ...inApi,
      deletedBy: { DeleteDeployment: 'deploymentId' },
      call: 'GetDeployment',
      read: async (aws, subject) =>
        answers(aws.send(new GetDeploymentCommand({ ApiId: apiOf(subject), DeploymentId: subject.id }))),
    },
    'AWS::ApiGatewayV2::DomainName': {
      ...named,
      deletedBy: { DeleteDomainName: 'domainName' },
      id: DOMAIN,
      call: 'GetDomainName',
      read: (aws, { id }) => answers(aws.send(new GetDomainNameCommand({ DomainName: id }))),
      list: listOf(
        'GetDomainNames',
        (aws) => pagedByNextToken((NextToken) => aws.send(new GetDomainNamesCommand({ MaxResults, NextToken }))),
        (page) => page.Items?.map((domain) => domain.DomainName),
      ),
    },
    'AWS::ApiGatewayV2::ApiMapping': {
      ...generated,
      needs: ['DomainName'],
      deletedBy: { DeleteApiMapping: 'apiMappingId' },
      call: 'GetApiMappings',
      read: amongChildren(
        ({ text }) => text('DomainName', DOMAIN),
        (aws: Client, DomainName) =>
          pagedByNextToken((NextToken) => aws.send(new GetApiMappingsCommand({ DomainName, MaxResults, NextToken }))),
        (page) => page.Items?.map((mapping) => mapping.ApiMappingId),
      ),
    },
  },
});
