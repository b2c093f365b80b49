import {
  DescribeEventBusCommand,
  DescribeRuleCommand,
  EventBridgeClient,
  ListRulesCommand,
} from '@aws-sdk/client-eventbridge';
import { pagedByNextToken } from '../aws/paging.ts';
import { answers } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const BUS = /^(?:arn:[\w-]+:events:[\w-]+:\d{12}:event-bus\/)?([\w./-]+)$/;

/** The id is `name` or `bus|name`, or lately the ARN. Asked of the wrong bus, a live rule is not found. */
function busOf({ physicalId, optionalText }: ProbedResource): string {
  const inId = /^(?:arn:.*:event-bus\/)?(.+)\|/.exec(physicalId) ?? /:rule\/(.+)\//.exec(physicalId);
  return inId?.[1] ?? optionalText('EventBusName', BUS) ?? 'default';
}

export const service = defineService<EventBridgeClient>({
  client: EventBridgeClient,
  eventSource: 'events.amazonaws.com',
  probes: {
    'AWS::Events::Rule': {
      needs: ['EventBusName'],
      deletedBy: { DeleteRule: 'name' },
      id: /^(?:[\w:./-]+\||arn:[\w-]+:events:[\w-]+:\d{12}:rule\/(?:[\w./-]+\/)?)?([\w.-]+)$/,
      call: 'DescribeRule',
      goneOn: ['ResourceNotFoundException'],
      read: async (aws, subject) =>
        answers(aws.send(new DescribeRuleCommand({ Name: subject.id, EventBusName: busOf(subject) }))),
      parent: busOf,
      list: listOf(
        'ListRules',
        (aws, EventBusName) =>
          pagedByNextToken((NextToken) => aws.send(new ListRulesCommand({ EventBusName, Limit: 100, NextToken }))),
        (page) => page.Rules?.map((rule) => rule.Name),
      ),
    },
    'AWS::Events::EventBus': {
      deletedBy: { DeleteEventBus: 'name' },
      id: BUS,
      call: 'DescribeEventBus',
      goneOn: ['ResourceNotFoundException'],
      read: (aws, { id }) => answers(aws.send(new DescribeEventBusCommand({ Name: id }))),
    },
  },
});
