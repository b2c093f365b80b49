import type { Output } from '@aws-sdk/client-cloudformation';
import type { Caller } from '../../iam/caller.ts';
import { Failure, formatError } from '../failure.ts';
import type { Deployment, Stack, StackIdentity, Update } from '../model.ts';
import { liveEvaluator, newTrace, previewEvaluator } from '../scope.ts';
import { importersOf, stacksOf } from '../stacks.ts';
import { type Mapping, member, sameValue } from '../template/values.ts';
import { readReferences, rememberedValue } from './references.ts';

/** The outputs whose conditions hold, with a `Pending` wherever a resource's id or attribute goes. */
export function symbolicOutputs(stack: StackIdentity, deployment: Deployment): Mapping {
  const scope = previewEvaluator(stack, deployment);
  const active = [...deployment.template.outputs].filter(([, output]) => scope.isActive(output));
  return Object.fromEntries(active.map(([key, output]) => [key, scope.value(output)]));
}

export function evaluateOutputs(update: Update, actor: Caller, imports: Set<string>): Output[] {
  const { stack, from, to } = update;
  const earlier = symbolicOutputs(stack, from);
  return Object.entries(symbolicOutputs(stack, to)).map(([key, symbolic]) => {
    const isEdited = !sameValue(member(earlier, key), symbolic);
    const scope = liveEvaluator(stack, to, { ...newTrace(), imports }, (logicalId, attribute) => {
      readReferences(update, actor, [{ logicalId, attribute }], isEdited);
      return rememberedValue(stack, logicalId, attribute);
    });
    const { Value, Description, Export } = scope.mapping(to.template.outputs.get(key));
    if (typeof Value === 'object') {
      throw formatError('The Value field of every Outputs member must evaluate to a String.');
    }
    return {
      OutputKey: key,
      OutputValue: String(Value ?? ''),
      Description: Description?.toString(),
      ExportName: member(Export, 'Name')?.toString(),
    };
  });
}

/** Fails if an export of the stack that another one imports is not among `kept`. */
export function refuseDroppedExports(stack: Stack, kept: unknown[]): void {
  for (const { ExportName } of stack.outputs) {
    if (ExportName && !kept.includes(ExportName)) refuseIfImported(stack, ExportName, 'deleted');
  }
}

export function publishOutputs(stack: Stack, outputs: Output[]): void {
  const { exports } = stacksOf(stack.region);
  for (const { ExportName = '', OutputValue } of outputs) {
    const existing = exports.get(ExportName);
    if (existing && existing.stack !== stack) {
      throw new Failure(`Export with name ${ExportName} is already exported by stack ${existing.stack.name}`);
    }
    if (existing && existing.value !== OutputValue) refuseIfImported(stack, ExportName, 'updated');
  }
  setOutputs(stack, outputs);
}

/** A deleted stack still shows its outputs, so only the exports go. */
export function withdrawExports(stack: Stack): void {
  const { exports } = stacksOf(stack.region);
  for (const { ExportName = '' } of stack.outputs) {
    if (exports.get(ExportName)?.stack === stack) exports.delete(ExportName);
  }
}

export function setOutputs(stack: Stack, outputs: Output[]): void {
  const { exports } = stacksOf(stack.region);
  withdrawExports(stack);
  for (const { ExportName, OutputValue = '' } of outputs) {
    if (ExportName) exports.set(ExportName, { stack, value: OutputValue });
  }
  stack.outputs = outputs;
}

function refuseIfImported(stack: Stack, name: string, verb: string): void {
  const importers = importersOf(stack.region, name);
  if (importers.length > 0) {
    throw new Failure(`Export ${name} cannot be ${verb} as it is in use by ${importers.join(', ')}`);
  }
}
