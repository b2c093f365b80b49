import { randomUUID } from 'node:crypto';
import {
  CloudFormation,
  type CreateChangeSetInput,
  type CreateStackInput,
  paginateDescribeStackEvents,
  type StackEvent,
} from '@aws-sdk/client-cloudformation';
import type { AwsSession } from '../../adapters/aws/session.ts';
import type { Clock } from '../../core/model/ports/clock.ts';
import { deleteDirectly } from './deletions.ts';
import { poll } from './poll.ts';
import { isRefused } from './resources.ts';
import { Inconclusive } from './trial.ts';

/** On every stack of a rehearsal, with its prefix as the value. Nothing without it is ever cleaned up. */
export const REHEARSAL_TAG = 'unwedge-rehearsal';

export interface Template {
  Resources: Record<string, object>;
  Outputs?: Record<string, object>;
}

export interface UpdateResult {
  status: string;
  /** The resources' events of failure, oldest first. */
  failures: StackEvent[];
}

const NO_CHANGES = /didn't contain changes|No updates/;

const bodyOf = (template: Template | string) =>
  typeof template === 'string' ? template : JSON.stringify(template, null, 1);

export const settledStatus = (cloudFormation: CloudFormation, clock: Clock, StackName: string) =>
  poll(clock, `${StackName} to settle`, async () => {
    const status = (await cloudFormation.describeStacks({ StackName })).Stacks?.[0]?.StackStatus;
    return status?.endsWith('_IN_PROGRESS') ? undefined : status;
  });

/** Makes the stacks of one rehearsal. Its clock throws once the rehearsal is interrupted. */
export class Lab {
  readonly session: AwsSession;
  readonly clock: Clock;
  readonly prefix: string;
  readonly cloudFormation: CloudFormation;

  constructor(session: AwsSession, clock: Clock, prefix: string) {
    this.session = session;
    this.clock = clock;
    this.prefix = prefix;
    this.cloudFormation = session.client(CloudFormation);
  }

  async create(suffix: string, template: Template, more: Partial<CreateStackInput> = {}): Promise<LabStack> {
    const name = `${this.prefix}-${suffix}`;
    await this.cloudFormation.createStack({
      StackName: name,
      TemplateBody: bodyOf(template),
      Capabilities: ['CAPABILITY_IAM'],
      Tags: [{ Key: REHEARSAL_TAG, Value: this.prefix }],
      ...more,
    });
    const stack = new LabStack(this, name);
    const status = await stack.settled();
    if (status !== 'CREATE_COMPLETE') {
      const [first] = await stack.failuresSince(undefined);
      throw new Inconclusive(`${name} could not create its ${first?.ResourceType ?? 'resources'}.`);
    }
    return stack;
  }
}

export class LabStack {
  readonly lab: Lab;
  readonly name: string;

  constructor(lab: Lab, name: string) {
    this.lab = lab;
    this.name = name;
  }

  settled(): Promise<string> {
    return settledStatus(this.lab.cloudFormation, this.lab.clock, this.name);
  }

  async resource(logicalId: string): Promise<{ type: string; physicalId: string }> {
    const { StackResources = [] } = await this.lab.cloudFormation.describeStackResources({ StackName: this.name });
    const found = StackResources.find(({ LogicalResourceId }) => LogicalResourceId === logicalId);
    if (!found?.ResourceType || !found.PhysicalResourceId) throw new Inconclusive(`${this.name} has no ${logicalId}.`);
    return { type: found.ResourceType, physicalId: found.PhysicalResourceId };
  }

  /** Deletes a resource behind CloudFormation's back, and gives its physical id. */
  async sabotage(logicalId: string): Promise<string> {
    const resource = await this.resource(logicalId);
    // API Gateway deletes one REST API of an account in 30 seconds.
    await poll(this.lab.clock, `the deletion of ${logicalId}`, async () =>
      (await isRefused(deleteDirectly(this.lab.session, resource), /^TooManyRequests/)) ? undefined : true,
    );
    return resource.physicalId;
  }

  changeSetRequest(template: Template | string): CreateChangeSetInput {
    const name = `trial-${randomUUID()}`;
    const address = { StackName: this.name, ChangeSetName: name, ClientToken: name };
    return { ...address, TemplateBody: bodyOf(template), Capabilities: ['CAPABILITY_IAM'] };
  }

  /** The finished change set, which may have failed. */
  async changeSet(template: Template | string, { IncludePropertyValues = false, IncludeNestedStacks = false } = {}) {
    const { cloudFormation, clock } = this.lab;
    const { Id } = await cloudFormation.createChangeSet({ ...this.changeSetRequest(template), IncludeNestedStacks });
    return poll(clock, `a change set of ${this.name}`, async () => {
      const reply = await cloudFormation.describeChangeSet({ ChangeSetName: Id, IncludePropertyValues });
      return reply.Status === 'CREATE_COMPLETE' || reply.Status === 'FAILED' ? reply : undefined;
    });
  }

  /** The finished change set, or undefined if CloudFormation sees no change. */
  async preview(template: Template | string, view: { IncludePropertyValues?: boolean } = {}) {
    const changeSet = await this.changeSet(template, view);
    if (changeSet.Status === 'CREATE_COMPLETE') return changeSet;
    if (NO_CHANGES.test(changeSet.StatusReason ?? '')) return undefined;
    throw new Inconclusive(`A change set of ${this.name} failed.`);
  }

  /** Goes through a change set, as a repair does. `settings` replace the explicit request for a rollback. */
  async update(template: Template, settings: object = { DisableRollback: false }): Promise<UpdateResult> {
    const before = await this.newestEvent();
    const changeSet = await this.preview(template);
    if (!changeSet) throw new Inconclusive(`CloudFormation saw no change to ${this.name}.`);
    await this.lab.cloudFormation.executeChangeSet({ ChangeSetName: changeSet.ChangeSetId, ...settings });
    return this.resultSince(before);
  }

  async newestEvent(): Promise<StackEvent | undefined> {
    return (await this.lab.cloudFormation.describeStackEvents({ StackName: this.name })).StackEvents?.[0];
  }

  /** Goes by events, because the status may at first be that of the operation before. */
  async resultSince(before: StackEvent | undefined): Promise<UpdateResult> {
    const status = await poll(this.lab.clock, `an update of ${this.name}`, async () => {
      const { EventId, LogicalResourceId, ResourceStatus } = (await this.newestEvent()) ?? {};
      const isEnd = LogicalResourceId === this.name && !ResourceStatus?.endsWith('_IN_PROGRESS');
      return isEnd && EventId !== before?.EventId ? ResourceStatus : undefined;
    });
    await this.settled();
    return { status, failures: await this.failuresSince(before) };
  }

  async failuresSince(before: StackEvent | undefined): Promise<StackEvent[]> {
    const failures: StackEvent[] = [];
    const pages = paginateDescribeStackEvents({ client: this.lab.cloudFormation }, { StackName: this.name });
    for await (const { StackEvents = [] } of pages) {
      for (const event of StackEvents) {
        if (event.EventId === before?.EventId) return failures;
        if (event.LogicalResourceId !== this.name && event.ResourceStatus?.endsWith('_FAILED')) failures.unshift(event);
      }
    }
    return failures;
  }
}
