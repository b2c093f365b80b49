import { fetchTemplate } from '../access.ts';
import { obsoleteChangeSets } from '../change-sets/lifecycle.ts';
import { prepareDeployment } from '../deployment.ts';
import { createResources } from '../engine/create.ts';
import { runDelete } from '../engine/delete.ts';
import { newUpdate, updateResources } from '../engine/update.ts';
import { Failure } from '../failure.ts';
import type { Deployment, Desired, Identity, Instance, Stack, StackIdentity, Step } from '../model.ts';
import { addStack, newIdentity, requireStack, requireUpdatable } from '../stacks.ts';
import { isOn } from '../switches.ts';
import { entriesOf, listOf } from '../template/values.ts';
import { generatedName } from '../types/generic.ts';
import type { Handler, Job } from './handler.ts';
import { requireCall } from './rights.ts';

export const nestedHandler: Omit<Handler, 'update'> = {
  async create(job, desired) {
    const { stack, record, operation } = job;
    const identity = newIdentity(stack.region, generatedName(stack.name, record.logicalId)(128));
    requireCall(stack.region, operation.actor, 'cloudformation:CreateStack', identity.id);
    const deployment = childDeployment(job, identity, desired, templateOf(job, desired));
    const child = Object.assign(addStack(identity), { parent: stack, roleArn: stack.roleArn });
    record.instance = { ...desired, ...identityOf(child) };
    const failure = await createResources(child, deployment, operation);
    if (!failure) return identityOf(child);
    Object.assign(child, { status: 'CREATE_FAILED', reason: failure });
    throw new Failure(`Embedded stack ${child.id} was not successfully created: ${failure}`);
  },

  async delete({ stack, operation }, current) {
    const child = requireStack(stack.region, current.physicalId);
    requireCall(stack.region, operation.actor, 'cloudformation:DeleteStack', child.id);
    if (child.status !== 'DELETE_COMPLETE' && !(await runDelete(child, operation))) {
      throw new Failure(`Embedded stack ${child.id} was not successfully deleted: ${child.reason}`);
    }
  },
};

/** Takes the child as far as its cleanup. The parent's own cleanup or rollback takes it the rest of the way. */
export async function updateChild(job: Job, step: Step, current: Instance, desired: Desired): Promise<Identity> {
  const { region } = job.stack;
  const child = requireStack(region, current.physicalId);
  requireCall(region, job.operation.actor, 'cloudformation:UpdateStack', child.id);
  requireUpdatable(child);
  const isMoved = current.declared.Properties.TemplateURL !== desired.declared.Properties.TemplateURL;
  const text = isMoved || isOn(region, 'nestedTemplatesAreFetchedAgain') ? templateOf(job, desired) : undefined;
  obsoleteChangeSets(child);
  step.child = newUpdate(child, childDeployment(job, child, desired, text));
  await updateResources(step.child, job.operation);
  if (!step.child.failure) return identityOf(child);
  throw new Failure(
    `Embedded stack ${child.id} was not successfully updated. Currently in UPDATE_ROLLBACK_IN_PROGRESS with reason: ${step.child.failure}`,
  );
}

function templateOf({ stack, operation }: Job, { declared }: Desired): string {
  return fetchTemplate(stack.region, operation.actor, String(declared.Properties.TemplateURL));
}

function childDeployment(job: Job, child: StackIdentity, desired: Desired, text: string | undefined): Deployment {
  const request = {
    Parameters: entriesOf(desired.declared.Properties.Parameters).map(([key, value]) => ({
      ParameterKey: key,
      ParameterValue: listOf(value).join(','),
    })),
    Capabilities: job.stack.deployment?.capabilities,
    Tags: desired.stackTags,
  };
  return prepareDeployment(child, text, request, job.operation.actor);
}

function identityOf(child: Stack): Identity {
  const outputs = child.outputs.map(({ OutputKey, OutputValue }) => [`Outputs.${OutputKey}`, OutputValue]);
  return { physicalId: child.id, key: child.id, attributes: Object.fromEntries(outputs) };
}
