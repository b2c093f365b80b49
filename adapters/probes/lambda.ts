import {
  GetEventSourceMappingCommand,
  GetFunctionCommand,
  GetFunctionEventInvokeConfigCommand,
  GetFunctionUrlConfigCommand,
  GetLayerVersionByArnCommand,
  GetPolicyCommand,
  LambdaClient,
  paginateListEventSourceMappings,
  paginateListFunctions,
} from '@aws-sdk/client-lambda';
import { answers, PRESENT, present, presentIf, unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { arnOf, defineService, OPAQUE_ID, UUID } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

/** A name or an ARN, with or without a qualifier. Gives `name` or `name:qualifier`. */
const FUNCTION = /^(?:arn:[\w-]+:lambda:[\w-]+:\d{12}:function:)?([\w-]+(?::[\w$.-]+)?)$/;
const common = { goneOn: ['ResourceNotFoundException'] };

function qualified(id: string) {
  const [FunctionName, Qualifier] = id.split(':');
  return { FunctionName, Qualifier };
}

// GetFunction has a quota of its own, nearly seven times that which GetAlias and the other reads share. Its reply holds
// environment values, so nothing but the state and the tag leaves this function.
async function readFunction(aws: LambdaClient, { id }: ProbedResource) {
  const { Configuration, Tags } = await aws.send(new GetFunctionCommand(qualified(id)));
  return unlessState(Configuration?.State, ['Deleting'], present({ tags: Tags }));
}

async function statementsOf(aws: LambdaClient, id: string): Promise<{ ids: unknown[]; revision?: string }> {
  const { Policy = '', RevisionId } = await aws.send(new GetPolicyCommand(qualified(id)));
  const ids = [JSON.parse(Policy).Statement].flat().map((statement) => statement.Sid);
  // The list of functions says nothing of the policy of an alias or a version.
  return { ids, revision: qualified(id).Qualifier ? undefined : RevisionId };
}

const hostOf = ({ text }: ProbedResource) => text('FunctionName', FUNCTION);

const atRevision = (name?: string, revision?: string) => revision && `${name} ${revision}`;

// The API reference has ListFunctions give each RevisionId. LocalStack's recording `test_function_revisions_permissions`
// shows that it equals the policy's, and changes when a permission is removed. Only the policy's own is remembered, so
// a list that counted revisions in another way would vouch for nothing.
const functions = listOf(
  'ListFunctions',
  (client: LambdaClient) => paginateListFunctions({ client }, { MaxItems: 50 }),
  (page) =>
    page.Functions?.flatMap(({ FunctionName, RevisionId, State }) =>
      [FunctionName, atRevision(FunctionName, RevisionId)].map(
        (key) => [key, unlessState(State, ['Deleting'])] as const,
      ),
    ),
);

const mappingState = (state: string | undefined) => unlessState(state, ['Deleting']);

const policyOf = async (aws: LambdaClient, id: string) => (await aws.send(new GetPolicyCommand(qualified(id)))).Policy;

export const service = defineService<LambdaClient>({
  client: LambdaClient,
  eventSource: 'lambda.amazonaws.com',
  probes: {
    'AWS::Lambda::Function': {
      ...common,
      actions: ['lambda:GetFunction', 'lambda:ListFunctions', 'lambda:ListTags'],
      deletedBy: { DeleteFunction: 'functionName' },
      policy: { action: 'lambda:GetPolicy', noneOn: ['ResourceNotFoundException'], read: policyOf },
      id: FUNCTION,
      call: 'GetFunction',
      read: readFunction,
      list: functions,
    },
    'AWS::Lambda::Version': {
      ...common,
      deletedBy: { DeleteFunction: 'functionName' },
      id: arnOf('lambda', /function:([\w-]+:\d+)/),
      call: 'GetFunction',
      read: readFunction,
      list: listOf(
        'ListFunctions',
        (client) => paginateListFunctions({ client }, { FunctionVersion: 'ALL', MaxItems: 50 }),
        (page) => page.Functions?.map(({ FunctionName, Version }) => `${FunctionName}:${Version}`),
      ),
    },
    'AWS::Lambda::Alias': {
      ...common,
      deletedBy: { DeleteAlias: 'functionName' },
      id: arnOf('lambda', /function:([\w-]+:[\w-]+)/),
      call: 'GetFunction',
      read: (aws, { id }) => answers(aws.send(new GetFunctionCommand(qualified(id)))),
    },
    'AWS::Lambda::Permission': {
      ...common,
      needs: ['FunctionName'],
      deletedBy: { RemovePermission: 'statementId' },
      id: /^(?:.+\|)?([\w.-]+)$/,
      call: 'GetPolicy',
      async read(aws, subject) {
        const { ids, revision } = await subject.share(aws, statementsOf, hostOf(subject));
        return ids.includes(subject.id) ? { ...PRESENT, ...(revision && { revision }) } : presentIf(false);
      },
      isListedByRevision: true,
      list: functions,
      key: (subject) => atRevision(hostOf(subject), subject.revision),
    },
    'AWS::Lambda::Url': {
      ...common,
      needs: ['Qualifier'],
      deletedBy: { DeleteFunctionUrlConfig: 'functionName' },
      id: arnOf('lambda', /function:([\w-]+(?::[\w-]+)?)/),
      call: 'GetFunctionUrlConfig',
      async read(aws, { id, optionalText }) {
        // An alias has a URL of its own, and the id may be the bare function's ARN.
        const { FunctionName, Qualifier = optionalText('Qualifier', /^[\w-]+$/) } = qualified(id);
        return answers(aws.send(new GetFunctionUrlConfigCommand({ FunctionName, Qualifier })));
      },
    },
    'AWS::Lambda::EventInvokeConfig': {
      ...common,
      needs: ['FunctionName', 'Qualifier'],
      deletedBy: { DeleteFunctionEventInvokeConfig: 'functionName' },
      id: OPAQUE_ID,
      call: 'GetFunctionEventInvokeConfig',
      async read(aws, { text }) {
        const { FunctionName } = qualified(text('FunctionName', FUNCTION));
        const Qualifier = text('Qualifier', /^[\w$.-]+$/);
        return answers(aws.send(new GetFunctionEventInvokeConfigCommand({ FunctionName, Qualifier })));
      },
    },
    'AWS::Lambda::LayerVersion': {
      ...common,
      actions: ['lambda:GetLayerVersion'],
      idIsNeverReissued: true,
      deletedBy: { DeleteLayerVersion: 'layerName' },
      id: arnOf('lambda', /layer:[\w-]+:\d+/),
      call: 'GetLayerVersionByArn',
      read: (aws, { id }) => answers(aws.send(new GetLayerVersionByArnCommand({ Arn: id }))),
    },
    'AWS::Lambda::EventSourceMapping': {
      ...common,
      idIsNeverReissued: true,
      deletedBy: { DeleteEventSourceMapping: 'uUID' },
      id: UUID,
      call: 'GetEventSourceMapping',
      read: async (aws, { id }) => mappingState((await aws.send(new GetEventSourceMappingCommand({ UUID: id }))).State),
      list: listOf(
        'ListEventSourceMappings',
        (client) => paginateListEventSourceMappings({ client }, { MaxItems: 100 }),
        (page) => page.EventSourceMappings?.map((mapping) => [mapping.UUID, mappingState(mapping.State)]),
      ),
    },
  },
});
