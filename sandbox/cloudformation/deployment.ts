import type { Capability, Parameter, RollbackConfiguration, Tag } from '@aws-sdk/client-cloudformation';
import { settingsOf } from '../account-settings.ts';
import { AwsError } from '../aws-error.ts';
import type { Caller } from '../iam/caller.ts';
import { requirePermission } from './access.ts';
import { readSsmParameter } from './dynamic-references.ts';
import { Failure, formatError } from './failure.ts';
import type { Blueprint, Deployment, StackIdentity } from './model.ts';
import { inDependencyOrder } from './order.ts';
import { type Bindings, declare, newTrace, previewEvaluator } from './scope.ts';
import { iamCapabilityOf } from './template/capabilities.ts';
import { bindParameters, parameterValue } from './template/parameters.ts';
import { parseText } from './template/parse.ts';
import { section, type Template, toTemplate } from './template/template.ts';
import { unresolvedDependencies, validateReferences } from './template/validate.ts';
import { listOf } from './template/values.ts';
import { runTransforms } from './transforms.ts';

const DELETION_POLICIES = new Set<unknown>([undefined, 'Delete', 'Retain', 'RetainExceptOnCreate', 'Snapshot']);

export interface DeploymentRequest {
  Parameters?: Parameter[] | undefined;
  Capabilities?: Capability[] | undefined;
  Tags?: Tag[] | undefined;
  NotificationARNs?: string[] | undefined;
  RollbackConfiguration?: RollbackConfiguration | undefined;
}

/**
 * Validates a request and works out what it asks for. Without `text` the stored, processed template is used again.
 * Tags, notifications and triggers are kept when omitted; capabilities and parameter values are not.
 */
export function prepareDeployment(
  stack: StackIdentity & { deployment?: Deployment },
  text: string | undefined,
  request: DeploymentRequest,
  actor: Caller,
): Deployment {
  const { region, deployment: previous } = stack;
  const document = text === undefined ? previous?.template.document : parseText(text);
  if (!document) throw new Failure('Either Template URL or Template Body must be specified.');
  const parameters = bindParameters(section(document, 'Parameters'), {
    given: request.Parameters ?? [],
    previous: previous?.parameters,
    readSsm(name) {
      const resource = name.startsWith('arn:') ? name : region.arn('ssm', `parameter/${name.replace(/^\//, '')}`);
      requirePermission(region, actor, { action: 'ssm:GetParameters', resource });
      return readSsmParameter(region, name);
    },
  });
  const notificationArns = request.NotificationARNs ?? previous?.notificationArns ?? [];
  const processed = runTransforms(stack, { parameters, notificationArns, template: { document } }, actor);
  const template = toTemplate(processed ?? document);
  validateReferences(template, settingsOf(region).absentTypes);
  const capabilities = request.Capabilities ?? [];
  const needed = iamCapabilityOf(template);
  if (needed && !capabilities.includes('CAPABILITY_NAMED_IAM')) requireCapability(capabilities, needed);
  const deployment: Deployment = {
    originalText: text ?? previous?.originalText ?? '',
    processedText: processed ? JSON.stringify(processed) : (text ?? previous?.processedText ?? ''),
    template,
    parameters,
    blueprints: drawBlueprints(stack, { parameters, notificationArns, template }),
    capabilities,
    tags: request.Tags ?? previous?.tags ?? [],
    notificationArns,
    rollbackConfiguration: request.RollbackConfiguration ?? previous?.rollbackConfiguration ?? {},
  };
  if (previous) refuseTypeChanges(previous, deployment);
  return deployment;
}

export function requireCapability(given: Capability[], needed: Capability): void {
  if (!given.includes(needed)) {
    throw new AwsError('InsufficientCapabilitiesException', `Requires capabilities : [${needed}]`);
  }
}

function drawBlueprints(stack: StackIdentity, bindings: Bindings & { template: Template }): Map<string, Blueprint> {
  const drawn = new Map<string, Blueprint>();
  for (const [logicalId, definition] of bindings.template.resources) {
    const trace = newTrace();
    const scope = previewEvaluator(stack, bindings, trace);
    if (!scope.isActive(definition)) continue;
    const symbolic = declare(scope, definition);
    if (!DELETION_POLICIES.has(symbolic.DeletionPolicy)) {
      throw formatError(`Unrecognized DeletionPolicy ${symbolic.DeletionPolicy} for resource ${logicalId}`);
    }
    const { references } = trace;
    const needs = new Set([...references.map((used) => used.logicalId), ...listOf(definition.DependsOn).map(String)]);
    const secrets = [...trace.parameters].flatMap((name) => {
      const parameter = bindings.parameters.get(name);
      return parameter?.noEcho ? listOf(parameterValue(parameter)).map(String).filter(Boolean) : [];
    });
    drawn.set(logicalId, { logicalId, definition, symbolic, references, needs: [...needs], secrets });
  }
  const inactive = [...drawn.values()].flatMap(({ needs }) => needs.filter((name) => !drawn.has(name)));
  if (inactive.length > 0) throw unresolvedDependencies([...new Set(inactive)], 'Resources');
  const order = inDependencyOrder(new Map([...drawn].map(([logicalId, { needs }]) => [logicalId, needs])));
  return new Map(order.map((logicalId) => [logicalId, drawn.get(logicalId) as Blueprint]));
}

function refuseTypeChanges(from: Deployment, to: Deployment): void {
  const retyped = [...to.blueprints.values()].filter(
    ({ logicalId, definition }) => (from.blueprints.get(logicalId)?.definition ?? definition).Type !== definition.Type,
  );
  if (retyped.length === 0) return;
  const names = retyped.map(({ logicalId }) => logicalId).join(', ');
  throw new Failure(
    `Update of resource type is not permitted. The new template modifies resource type of the following resources: [${names}]`,
  );
}
