import {
  DescribeStateMachineAliasCommand,
  DescribeStateMachineCommand,
  paginateListStateMachines,
  SFNClient,
} from '@aws-sdk/client-sfn';
import { answers, present, unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { arnOf, defineService } from './runner/declaration.ts';

const describe = (aws: SFNClient, stateMachineArn: string) =>
  aws.send(new DescribeStateMachineCommand({ stateMachineArn, includedData: 'METADATA_ONLY' }));
const described = { call: 'DescribeStateMachine', goneOn: ['StateMachineDoesNotExist'] };

export const service = defineService<SFNClient>({
  client: SFNClient,
  eventSource: 'states.amazonaws.com',
  probes: {
    'AWS::StepFunctions::StateMachine': {
      ...described,
      deletedBy: { DeleteStateMachine: 'stateMachineArn' },
      id: arnOf('states', /stateMachine:[^\s:]+/),
      async read(aws, { id }) {
        const { status, creationDate } = await describe(aws, id);
        return unlessState(status, ['DELETING'], present({ created: creationDate }));
      },
      // Still shows a machine while its last executions end. That cannot be cancelled, so no rescue is missed.
      list: listOf(
        'ListStateMachines',
        (client) => paginateListStateMachines({ client }, { maxResults: 1000 }),
        (page) => page.stateMachines?.map((it) => [it.stateMachineArn, present({ created: it.creationDate })]),
      ),
    },
    'AWS::StepFunctions::StateMachineVersion': {
      ...described,
      deletedBy: { DeleteStateMachineVersion: 'stateMachineVersionArn' },
      id: arnOf('states', /stateMachine:[^\s:]+:\d+/),
      read: (aws, { id }) => answers(describe(aws, id)),
    },
    'AWS::StepFunctions::StateMachineAlias': {
      deletedBy: { DeleteStateMachineAlias: 'stateMachineAliasArn' },
      id: arnOf('states', /stateMachine:[^\s:]+:[\w.-]+/),
      call: 'DescribeStateMachineAlias',
      goneOn: ['ResourceNotFound'],
      read: (aws, { id }) => answers(aws.send(new DescribeStateMachineAliasCommand({ stateMachineAliasArn: id }))),
    },
  },
});
