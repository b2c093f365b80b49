import {
  CloudFormationClient,
  DescribeStackResourcesCommand,
  DescribeStacksCommand,
  GetTemplateCommand,
  paginateDescribeStackEvents,
  paginateDescribeStacks,
  paginateListExports,
  paginateListImports,
  paginateListStackResources,
  paginateListStacks,
} from '@aws-sdk/client-cloudformation';
import type { StackReader } from '../../core/model/ports/stack-reader.ts';
import { callAws, isAwsError, toUnwedgeError } from '../aws/errors.ts';
import { allOf } from '../aws/paging.ts';
import type { AwsSession } from '../aws/session.ts';
import { toStack, toStackEvent, toStackResource } from './stack-shapes.ts';

// GetTemplate turns the mark into question marks like any non-ASCII text. `? ` would be a YAML key, and stays.
const BYTE_ORDER_MARK = /^(\uFEFF|\?{1,3}(?![? ]))/;

export const withoutByteOrderMark = (text: string): string => text.replace(BYTE_ORDER_MARK, '');

export function awsStackReader(session: AwsSession): StackReader {
  const client = session.client(CloudFormationClient);
  return {
    listStacks: () =>
      callAws('cloudformation:DescribeStacks', async () => {
        const stacks = await allOf(paginateDescribeStacks({ client }, {}), (page) => page.Stacks?.map(toStack));
        return stacks.filter(({ status }) => status !== 'DELETE_COMPLETE');
      }),

    describeStack: (StackName) =>
      callAws('cloudformation:DescribeStacks', async () => {
        const reply = await unless(/does not exist/, client.send(new DescribeStacksCommand({ StackName })));
        return reply?.Stacks?.map(toStack)[0];
      }),

    findDeletedStack: (name) =>
      callAws('cloudformation:ListStacks', async () => {
        const pages = paginateListStacks({ client }, { StackStatusFilter: ['DELETE_COMPLETE'] });
        const namesakes = await allOf(pages, (page) => page.StackSummaries?.filter((one) => one.StackName === name));
        return namesakes.sort((a, b) => Number(b.CreationTime) - Number(a.CreationTime))[0]?.StackId;
      }),

    findOwner: (PhysicalResourceId) =>
      callAws('cloudformation:DescribeStackResources', async () => {
        const asked = client.send(new DescribeStackResourcesCommand({ PhysicalResourceId }));
        return (await unless(/does not exist/, asked))?.StackResources?.[0]?.StackId;
      }),

    listResources: (StackName) =>
      callAws('cloudformation:ListStackResources', () =>
        allOf(paginateListStackResources({ client }, { StackName }), (page) =>
          page.StackResourceSummaries?.map(toStackResource),
        ),
      ),

    getTemplate: (StackName, TemplateStage) =>
      callAws('cloudformation:GetTemplate', async () => {
        const { TemplateBody = '' } = await client.send(new GetTemplateCommand({ StackName, TemplateStage }));
        return withoutByteOrderMark(TemplateBody);
      }),

    async *events(StackName) {
      try {
        for await (const page of paginateDescribeStackEvents({ client }, { StackName })) {
          yield* (page.StackEvents ?? []).map(toStackEvent);
        }
      } catch (error) {
        throw toUnwedgeError('cloudformation:DescribeStackEvents', error);
      }
    },

    listExports: () =>
      callAws('cloudformation:ListExports', async () => {
        const exports = await allOf(paginateListExports({ client }, {}), (page) => page.Exports);
        return new Map(exports.map(({ Name = '', Value = '' }) => [Name, Value]));
      }),

    parameterChangedAt: async (name) => (await import('./parameter-dates.ts')).parameterChangedAt(session, name),

    listImporters: (ExportName) =>
      callAws('cloudformation:ListImports', async () => {
        const importers = allOf(paginateListImports({ client }, { ExportName }), (page) => page.Imports);
        return (await unless(/is not imported by any stack|does not exist/, importers)) ?? [];
      }),
  };
}

/** CloudFormation has no error code for "there is none": it is a `ValidationError`, told apart by its text. */
async function unless<T>(noSuchThing: RegExp, call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (isAwsError(error, 'ValidationError') && noSuchThing.test(error.message)) return undefined;
    throw error;
  }
}
