import {
  APIGatewayClient,
  GetApiKeyCommand,
  GetAuthorizerCommand,
  GetBasePathMappingCommand,
  GetDeploymentCommand,
  GetDomainNameCommand,
  GetMethodCommand,
  GetResourceCommand,
  GetResourcesCommand,
  GetRestApiCommand,
  GetStagesCommand,
  GetUsagePlanCommand,
  paginateGetDomainNames,
  paginateGetRestApis,
  paginateGetUsagePlans,
} from '@aws-sdk/client-api-gateway';
import { firstOf } from '../aws/paging.ts';
import { answers, PRESENT, presentIf } from './runner/answer.ts';
import { type Batch, listOf } from './runner/bulk.ts';
import { defineService, OPAQUE_ID } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const ID = /^[a-z\d]{5,12}$/;
const DOMAIN = /^[a-z\d*][a-z\d.-]+$/;
const limit = 500;
const named = { actions: ['apigateway:GET'], goneOn: ['NotFoundException'] };
const generated = { ...named, id: ID, idIsNeverReissued: true };
const inApi = { ...generated, needs: ['RestApiId'] };

const apiOf = ({ text }: ProbedResource) => text('RestApiId', ID);

async function stagesOf(aws: APIGatewayClient, restApiId: string) {
  return (await aws.send(new GetStagesCommand({ restApiId }))).item ?? [];
}

const resourcesAndMethods: Batch<APIGatewayClient> = {
  call: 'GetResources',
  size: limit,
  async read(aws, _keys, restApiId) {
    const { items = [] } = await aws.send(new GetResourcesCommand({ restApiId, limit }));
    return items.flatMap(({ id, resourceMethods = {} }) => [
      id,
      ...Object.keys(resourceMethods).map((method) => `${id}|${method}`),
    ]);
  },
};

/** The physical id of a newer method is `api|resource|verb`; of an older one, opaque. */
function methodOf(subject: ProbedResource) {
  const [, restApiId, resourceId, httpMethod] = /^([a-z\d]+)\|([a-z\d]+)\|([A-Za-z]+)$/.exec(subject.id) ?? [];
  return {
    restApiId: restApiId ?? apiOf(subject),
    resourceId: resourceId ?? subject.text('ResourceId', ID),
    httpMethod: (httpMethod ?? subject.text('HttpMethod', /^[A-Za-z]+$/)).toUpperCase(),
  };
}

export const service = defineService<APIGatewayClient>({
  client: APIGatewayClient,
  eventSource: 'apigateway.amazonaws.com',
  probes: {
    'AWS::ApiGateway::RestApi': {
      ...generated,
      deletedBy: { DeleteRestApi: 'restApiId' },
      call: 'GetRestApi',
      read: (aws, { id }) => answers(aws.send(new GetRestApiCommand({ restApiId: id }))),
      list: listOf(
        'GetRestApis',
        (client) => paginateGetRestApis({ client }, { limit }),
        (page) => page.items?.map((api) => api.id),
      ),
    },
    'AWS::ApiGateway::Stage': {
      ...named,
      needs: ['RestApiId'],
      deletedBy: { DeleteStage: 'restApiId' },
      id: /^[\w-]+$/,
      call: 'GetStages',
      async read(aws, subject) {
        const stages = await subject.share(aws, stagesOf, apiOf(subject));
        return presentIf(stages.some((stage) => stage.stageName === subject.id));
      },
    },
    'AWS::ApiGateway::Deployment': {
      ...inApi,
      deletedBy: { DeleteDeployment: 'deploymentId' },
      call: 'GetDeployment',
      async read(aws, subject) {
        const restApiId = apiOf(subject);
        // A deployment cannot be deleted while a stage points at it, and the stages are usually being read anyway.
        const stages = await subject.share(aws, stagesOf, restApiId);
        if (stages.some((stage) => stage.deploymentId === subject.id)) return PRESENT;
        return answers(aws.send(new GetDeploymentCommand({ restApiId, deploymentId: subject.id })));
      },
    },
    'AWS::ApiGateway::Resource': {
      ...inApi,
      deletedBy: { DeleteResource: 'resourceId' },
      call: 'GetResource',
      read: async (aws, subject) =>
        answers(aws.send(new GetResourceCommand({ restApiId: apiOf(subject), resourceId: subject.id }))),
      parent: apiOf,
      batch: resourcesAndMethods,
    },
    'AWS::ApiGateway::Method': {
      ...named,
      needs: ['RestApiId', 'ResourceId', 'HttpMethod'],
      deletedBy: { DeleteMethod: 'restApiId' },
      id: OPAQUE_ID,
      call: 'GetMethod',
      read: async (aws, subject) => answers(aws.send(new GetMethodCommand(methodOf(subject)))),
      parent: (subject) => methodOf(subject).restApiId,
      key: (subject) => `${methodOf(subject).resourceId}|${methodOf(subject).httpMethod}`,
      batch: resourcesAndMethods,
    },
    'AWS::ApiGateway::Authorizer': {
      ...inApi,
      deletedBy: { DeleteAuthorizer: 'authorizerId' },
      call: 'GetAuthorizer',
      read: async (aws, subject) =>
        answers(aws.send(new GetAuthorizerCommand({ restApiId: apiOf(subject), authorizerId: subject.id }))),
    },
    'AWS::ApiGateway::DomainName': {
      ...named,
      deletedBy: { DeleteDomainName: 'domainName' },
      id: DOMAIN,
      call: 'GetDomainName',
      read: (aws, { id }) => answers(aws.send(new GetDomainNameCommand({ domainName: id }))),
      list: listOf(
        'GetDomainNames',
        (client) => paginateGetDomainNames({ client }, { limit }),
        // A private domain can have the same name, and is another type.
        (page) => page.items?.filter((domain) => !domain.domainNameId).map((domain) => domain.domainName),
      ),
    },
    'AWS::ApiGateway::BasePathMapping': {
      ...named,
      needs: ['DomainName', 'BasePath'],
      deletedBy: { DeleteBasePathMapping: 'domainName' },
      id: OPAQUE_ID,
      call: 'GetBasePathMapping',
      async read(aws, { text, optionalText }) {
        const basePath = optionalText('BasePath', /^[\w$.+!*'()-]*$/) || '(none)';
        return answers(aws.send(new GetBasePathMappingCommand({ domainName: text('DomainName', DOMAIN), basePath })));
      },
    },
    'AWS::ApiGateway::ApiKey': {
      ...generated,
      deletedBy: { DeleteApiKey: 'apiKey' },
      call: 'GetApiKey',
      read: (aws, { id }) => answers(aws.send(new GetApiKeyCommand({ apiKey: id, includeValue: false }))),
    },
    'AWS::ApiGateway::UsagePlan': {
      ...generated,
      deletedBy: { DeleteUsagePlan: 'usagePlanId' },
      call: 'GetUsagePlan',
      read: (aws, { id }) => answers(aws.send(new GetUsagePlanCommand({ usagePlanId: id }))),
      list: listOf(
        'GetUsagePlans',
        (client) => paginateGetUsagePlans({ client }, { limit }),
        (page) => page.items?.map((plan) => plan.id),
      ),
    },
    // GetUsagePlanKey would return the key's value.
    'AWS::ApiGateway::UsagePlanKey': {
      ...named,
      deletedBy: { DeleteUsagePlanKey: 'usagePlanId' },
      id: /^[a-z\d]+:[a-z\d]+$/,
      call: 'GetUsagePlans',
      async read(client, { id }) {
        const [keyId, planId] = id.split(':');
        const pages = paginateGetUsagePlans({ client }, { keyId, limit });
        return presentIf(await firstOf(pages, (page) => page.items?.find((plan) => plan.id === planId)));
      },
    },
  },
});
