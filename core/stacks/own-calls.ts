import { factsOf } from '../catalog/facts.ts';
import { arnOfResource, type Handler, mainActionsOf } from '../catalog/handler-calls.ts';
import { placeOfStack } from '../model/place.ts';
import { NESTED_STACK_TYPE, type StackResource } from '../model/stack.ts';
import { own, textOf } from '../model/values.ts';
import { type DeployedStack, isTracked } from './deployed.ts';

/** A call that CloudFormation makes under the stack's service role, or else with its caller's rights. */
export interface OwnCall {
  /** The resource or parameter that it is made for. */
  logicalId: string;
  does: Handler;
  /** It takes at least one of these. Empty where AWS does not publish them. */
  actions: string[];
  /** It can hold a parameter's value: never store or show it. */
  arn?: string;
}

const SSM_PARAMETER = 'AWS::SSM::Parameter';

function parameterRead({ stack }: DeployedStack, logicalId: string, name: string): OwnCall {
  const arn = arnOfResource(SSM_PARAMETER, name, placeOfStack(stack.id));
  return { logicalId, does: 'read', actions: mainActionsOf(SSM_PARAMETER, 'read'), arn };
}

/** What CloudFormation calls to run one handler of a resource. */
export function handlerCalls(deployed: DeployedStack, resource: StackResource, does: Handler): OwnCall[] {
  const { logicalId, type, physicalId } = resource;
  const { stack, template, resolver } = deployed;
  const { unprobeable } = factsOf(type);
  if (unprobeable === 'no-resource') return [];
  const isDeclared = Object.hasOwn(template.Resources, logicalId);
  const properties = isDeclared ? resolver.propertiesOf(logicalId) : {};
  const references = isDeclared && does !== 'read' ? resolver.dynamicReferencesOf(logicalId) : [];
  const lookups = references.map(
    ({ service, name }): OwnCall =>
      service === 'secretsmanager'
        ? { logicalId, does: 'read', actions: ['secretsmanager:GetSecretValue'] }
        : parameterRead(deployed, logicalId, name),
  );
  if (unprobeable === 'custom') {
    const arn = textOf(properties.ServiceToken);
    const action = arn?.includes(':sns:') ? 'sns:Publish' : 'lambda:InvokeFunction';
    return [{ logicalId, does, actions: [action], arn }, ...lookups];
  }
  if (type === NESTED_STACK_TYPE) return [{ logicalId, does, actions: mainActionsOf(type, does), arn: physicalId }];
  // The ARN of a role or user includes its path, which its physical id leaves out.
  const path = type.startsWith('AWS::IAM::') && !physicalId?.startsWith('arn:') ? textOf(properties.Path) : undefined;
  const arn = physicalId && arnOfResource(type, (path ?? '') + physicalId, placeOfStack(stack.id));
  return [{ logicalId, does, actions: mainActionsOf(type, does), arn }, ...lookups];
}

/** What any update of the stack can call, also one that changes no resource. Nothing is read of those in `dead`. */
export function callsOfAnyUpdate(deployed: DeployedStack, dead: ReadonlySet<string> = new Set()): OwnCall[] {
  const { stack, template, resolver, graph } = deployed;
  const parameters = stack.parameters
    .filter(({ key }) => textOf(own(template.Parameters[key], 'Type'))?.startsWith(`${SSM_PARAMETER}::Value`))
    .map(({ key, value }) => parameterRead(deployed, key, value));

  function callsFor(resource: StackResource): OwnCall[] {
    const { logicalId, type } = resource;
    if (dead.has(logicalId) || !Object.hasOwn(template.Resources, logicalId)) return [];
    if (type === NESTED_STACK_TYPE) {
      return [...handlerCalls(deployed, resource, 'update'), { logicalId, does: 'read', actions: ['s3:GetObject'] }];
    }
    const latest = resolver.dynamicReferencesOf(logicalId).filter((one) => one.service === 'ssm' && !one.version);
    const isRead = graph.dependantsOf(logicalId).some(({ kind }) => kind === 'GetAtt');
    // CloudFormation remembers the attributes of a type that has no read handler.
    const reads = isRead && mainActionsOf(type, 'read').length > 0 ? handlerCalls(deployed, resource, 'read') : [];
    return [...reads, ...latest.map(({ name }) => parameterRead(deployed, logicalId, name))];
  }
  return [...parameters, ...deployed.resources.filter(isTracked).flatMap(callsFor)];
}

/** A continued rollback sets back what failed, and its cleanup deletes what the failed update had added. */
export function callsOfRollback(deployed: DeployedStack, skipped: readonly string[] = []): OwnCall[] {
  return deployed.resources.filter(isTracked).flatMap((resource) => {
    if (!Object.hasOwn(deployed.template.Resources, resource.logicalId))
      return handlerCalls(deployed, resource, 'delete');
    const isSetBack = resource.status === 'UPDATE_FAILED' && !skipped.includes(resource.logicalId);
    return isSetBack ? handlerCalls(deployed, resource, 'update') : [];
  });
}

export const actionsOfCalls = (calls: readonly OwnCall[]): string[] =>
  [...new Set(calls.flatMap(({ actions }) => actions))].sort();
