import { page } from '../../paging.ts';
import { checkResource, detectionsOf, requireCheckable, startDetection } from '../drift/detection.ts';
import { Failure } from '../failure.ts';
import { requireBracketedStack } from '../stacks.ts';
import { type CloudFormationOperations, onStack } from './requests.ts';
import { requireResource } from './stack-reads.ts';

export const driftOperations: CloudFormationOperations = {
  DetectStackDrift: {
    ...onStack,
    write: false,
    handle({ StackName, LogicalResourceIds }, { region, authorize }) {
      const stack = requireBracketedStack(region, StackName);
      authorize({ action: 'cloudformation:DetectStackResourceDrift', resource: stack.id });
      authorize({ action: 'cloudformation:BatchDescribeTypeConfigurations', resource: '*' });
      return { StackDriftDetectionId: startDetection(stack, LogicalResourceIds).detection.StackDriftDetectionId };
    },
  },

  DescribeStackDriftDetectionStatus({ StackDriftDetectionId: id = '' }, { region }) {
    const detection = detectionsOf(region).get(id);
    if (!detection) throw new Failure(`Drift detection [${id}] does not exist`);
    return detection;
  },

  DescribeStackResourceDrifts: {
    ...onStack,
    handle({ StackName, StackResourceDriftStatusFilters: wanted, NextToken, MaxResults }, { world, region }) {
      const rows = [...requireBracketedStack(region, StackName).driftRows.values()].filter(
        (row) => !wanted?.length || wanted.some((status) => status === row.StackResourceDriftStatus),
      );
      const { items, token } = page(world, rows, { token: NextToken, limit: MaxResults, size: 100 });
      return { StackResourceDrifts: items, NextToken: token };
    },
  },

  DetectStackResourceDrift: {
    ...onStack,
    write: false,
    handle({ StackName, LogicalResourceId }, { region, authorize }) {
      const stack = requireBracketedStack(region, StackName);
      authorize({ action: 'cloudformation:BatchDescribeTypeConfigurations', resource: '*' });
      requireCheckable(stack);
      const record = requireResource(stack, LogicalResourceId);
      const row = checkResource(stack, record);
      if (!row) throw new Failure(`Drift detection is not supported for ResourceType [${record.type}]`);
      stack.driftRows.set(record.logicalId, row);
      return { StackResourceDrift: row };
    },
  },
};
