import {
  AutoScalingClient,
  paginateDescribeAutoScalingGroups,
  paginateDescribeLaunchConfigurations,
  paginateDescribePolicies,
} from '@aws-sdk/client-auto-scaling';
import { allOf } from '../aws/paging.ts';
import { gone, present, presentIf } from './runner/answer.ts';
import type { ListedEntry } from './runner/bulk.ts';
import { listOf } from './runner/bulk.ts';
import { arnOf, defineService } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const MaxRecords = 100;
const NAME = /^[^:]+$/;

/** These calls take any number of names, and leave out those that do not exist. */
function byName<Page>(
  call: string,
  pagesOf: (client: AutoScalingClient, names?: string[]) => AsyncIterable<Page>,
  sightings: (page: Page) => ListedEntry[] | undefined,
) {
  const readNamed = (aws: AutoScalingClient, names: string[]) => allOf(pagesOf(aws, names), sightings);
  return {
    call,
    async read(aws: AutoScalingClient, { id }: ProbedResource) {
      const [shown] = await readNamed(aws, [id]);
      return typeof shown === 'object' ? shown[1] : presentIf(shown);
    },
    list: listOf(call, (aws: AutoScalingClient) => pagesOf(aws), sightings),
    batch: { call, size: 50, read: readNamed },
  };
}

const policies = listOf(
  'DescribePolicies',
  (client: AutoScalingClient) => paginateDescribePolicies({ client }, {}),
  (page) => page.ScalingPolicies?.map((policy) => policy.PolicyARN),
);
const allPolicies = (aws: AutoScalingClient) => allOf(policies.pages(aws, ''), (arns) => arns);

export const service = defineService<AutoScalingClient>({
  client: AutoScalingClient,
  eventSource: 'autoscaling.amazonaws.com',
  probes: {
    'AWS::AutoScaling::AutoScalingGroup': {
      ...byName(
        'DescribeAutoScalingGroups',
        (client, AutoScalingGroupNames) =>
          paginateDescribeAutoScalingGroups({ client }, { AutoScalingGroupNames, MaxRecords }),
        (page) =>
          page.AutoScalingGroups?.map(({ AutoScalingGroupName, Status, CreatedTime }) => [
            AutoScalingGroupName,
            /^delet/i.test(Status ?? '') ? gone('shows its deletion in progress') : present({ created: CreatedTime }),
          ]),
      ),
      deletedBy: { DeleteAutoScalingGroup: 'autoScalingGroupName' },
      id: NAME,
    },
    'AWS::AutoScaling::LaunchConfiguration': {
      ...byName(
        'DescribeLaunchConfigurations',
        (client, LaunchConfigurationNames) =>
          paginateDescribeLaunchConfigurations({ client }, { LaunchConfigurationNames, MaxRecords }),
        (page) => page.LaunchConfigurations?.map((configuration) => configuration.LaunchConfigurationName),
      ),
      deletedBy: { DeleteLaunchConfiguration: 'launchConfigurationName' },
      id: NAME,
    },
    // Asked about a group that is gone, this call gives the error of any bad request. So it names no group.
    'AWS::AutoScaling::ScalingPolicy': {
      idIsNeverReissued: true,
      deletedBy: { DeletePolicy: 'policyName' },
      id: arnOf('autoscaling', /scalingPolicy:.+/),
      call: 'DescribePolicies',
      read: async (aws, { id, share }) => presentIf((await share(aws, allPolicies)).includes(id)),
      list: policies,
    },
  },
});
