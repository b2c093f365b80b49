import {
  ConfigServiceClient,
  DescribeConfigRulesCommand,
  paginateDescribeConfigRules,
} from '@aws-sdk/client-config-service';
import { unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService } from './runner/declaration.ts';

// DELETING_RESULTS is a live rule whose evaluations are being cleared.
const judge = (rule?: { ConfigRuleState?: string }) => unlessState(rule?.ConfigRuleState, ['DELETING']);

export const service = defineService<ConfigServiceClient>({
  client: ConfigServiceClient,
  eventSource: 'config.amazonaws.com',
  probes: {
    'AWS::Config::ConfigRule': {
      deletedBy: { DeleteConfigRule: 'configRuleName' },
      id: /^[\w-]+$/,
      call: 'DescribeConfigRules',
      goneOn: ['NoSuchConfigRuleException'],
      read: async (aws, { id }) =>
        judge((await aws.send(new DescribeConfigRulesCommand({ ConfigRuleNames: [id] }))).ConfigRules?.[0]),
      list: listOf(
        'DescribeConfigRules',
        (client) => paginateDescribeConfigRules({ client }, {}),
        (page) => page.ConfigRules?.map((rule) => [rule.ConfigRuleName, judge(rule)]),
      ),
    },
  },
});
