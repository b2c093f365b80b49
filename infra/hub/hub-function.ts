import { join } from 'node:path';
import { ArnFormat, type Duration, Stack } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import {
  type EnvironmentName,
  HUB_NAMES,
  HUB_ROLE_PATHS,
  type MemberRole,
  memberRoleArn,
  overflowOf,
} from '../../core/hub/names.ts';
import { acknowledge } from '../acknowledge.ts';
import { functionBasics } from '../function-basics.ts';
import type { Foundation } from './foundation.ts';
import { functionCode } from './function-code.ts';

export interface HubFunctionProps {
  foundation: Foundation;
  /** The bundle of `functions/NAME.ts`. */
  bundle: string;
  description: string;
  timeout: Duration;
  memorySize?: number;
  /** The table's partitions that it may only read, and those that it may also write. `*` is a wildcard. */
  reads?: readonly string[];
  writes?: readonly string[];
  /** Whether it may have the clerk close operations that deploys have finished. */
  asksClerk?: boolean;
  /** The role that it may assume in member accounts. */
  assumes?: MemberRole;
  starts?: readonly ('scanMachine' | 'repairMachine')[];
  publishes?: boolean;
  environment?: Partial<Record<EnvironmentName, string>>;
  functionName?: string;
}

/** A function that has the rights it declares, and no others. */
export class HubFunction extends Construct {
  readonly lambda: LambdaFunction;

  constructor(scope: Construct, id: string, props: HubFunctionProps) {
    super(scope, id);
    const { foundation, reads = [], writes = [], assumes, starts = [] } = props;
    const { config, table } = foundation;
    const stack = Stack.of(this);
    const environment: HubFunctionProps['environment'] = {
      HUB_PARTITION: stack.partition,
      HUB_ACCOUNT: stack.account,
      TABLE_NAME: table.tableName,
      ...(props.asksClerk && { CLERK_FUNCTION: foundation.clerk.functionName }),
      ...props.environment,
    };
    this.lambda = new LambdaFunction(this, 'Function', {
      ...functionBasics(this, assumes && HUB_ROLE_PATHS[assumes]),
      code: functionCode(this, join(foundation.bundles, props.bundle), config),
      functionName: props.functionName,
      description: props.description,
      timeout: props.timeout,
      memorySize: props.memorySize ?? 1024,
      environment,
    });

    const inPartitions = (keys: readonly string[]) => ({
      'ForAllValues:StringLike': {
        'dynamodb:LeadingKeys': [...new Set(keys)].flatMap((key) => [key, overflowOf(key)]),
      },
    });
    this.allow(['dynamodb:GetItem', 'dynamodb:Query'], [table.tableArn], inPartitions([...reads, ...writes]));
    if (writes.length > 0)
      this.allow(['dynamodb:PutItem', 'dynamodb:DeleteItem'], [table.tableArn], inPartitions(writes));
    if (props.asksClerk) this.allow(['lambda:InvokeFunction'], [foundation.clerk.functionArn]);
    if (props.publishes) this.allow(['events:PutEvents'], [foundation.changes.eventBusArn]);
    // By name, since a machine that invokes this function cannot also be named in its policy by reference.
    for (const machine of starts) {
      const named = { service: 'states', resource: 'stateMachine', resourceName: HUB_NAMES[machine] };
      this.allow(['states:StartExecution'], [stack.formatArn({ ...named, arnFormat: ArnFormat.COLON_RESOURCE_NAME })]);
    }
    if (assumes) this.allowMemberRole(assumes, config.organization?.id);
  }

  allow(actions: string[], resources: string[], conditions?: Record<string, unknown>): void {
    this.lambda.addToRolePolicy(new PolicyStatement({ actions, resources, conditions }));
  }

  private allowMemberRole(role: MemberRole, organizationId: string | undefined): void {
    const { partition, account } = Stack.of(this);
    this.allow(
      ['sts:AssumeRole'],
      [memberRoleArn(role, { partition, account: organizationId ? '*' : account, region: '*' })],
      organizationId ? { StringEquals: { 'aws:ResourceOrgID': organizationId } } : undefined,
    );
    acknowledge(this, 'IAM5', 'The role has one name in every account of the organisation, ending in its region.');
  }
}
