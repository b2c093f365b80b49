import { UnwedgeError } from '../model/errors.ts';
import { type Fields, isFields, listOf, own, textOf } from '../model/values.ts';
import { readDocument } from './document.ts';

export interface TemplateResource {
  Type: string;
  Properties?: Fields;
  Condition?: string;
  DependsOn?: string | string[];
  Metadata?: unknown;
  DeletionPolicy?: unknown;
  UpdateReplacePolicy?: unknown;
  [attribute: string]: unknown;
}

export interface TemplateParameter {
  Type?: unknown;
  Default?: unknown;
  NoEcho?: unknown;
}

export interface TemplateOutput {
  Value?: unknown;
  Condition?: unknown;
  Export?: unknown;
}

/** Every section is present and has no prototype, so any logical id is safe to look up. */
export interface Template {
  /** Without what only a transform can expand, such as `Fn::ForEach` loops. */
  Resources: Record<string, TemplateResource>;
  Parameters: Record<string, TemplateParameter>;
  Outputs: Record<string, TemplateOutput>;
  Conditions: Fields;
  Mappings: Fields;
  Metadata: Fields;
  Description?: unknown;
  /** As written; undefined when the template declares none. */
  Transform?: unknown;
}

/** Reads JSON or YAML. Throws `BadTemplate` or `LimitExceeded`. */
export function parseTemplate(text: string): Template {
  return templateOf(readDocument(text).value);
}

export function templateOf(document: Fields): Template {
  if (!isFields(document.Resources)) throw new UnwedgeError('BadTemplate', 'The template has no Resources section.');
  const mapping = (value: unknown) => (isFields(value) ? value : undefined);
  return {
    Resources: section(document.Resources, resourceOf),
    Parameters: section(document.Parameters, mapping),
    Outputs: section(document.Outputs, mapping),
    Conditions: section(document.Conditions, (value) => value),
    Mappings: section(document.Mappings, mapping),
    Metadata: section(document.Metadata, (value) => value),
    Description: document.Description,
    Transform: document.Transform ?? undefined,
  };
}

function section<T>(source: unknown, read: (value: unknown, index: number) => T | undefined): Record<string, T> {
  const entries: Record<string, T> = Object.create(null);
  for (const [index, [key, value]] of Object.entries(isFields(source) ? source : {}).entries()) {
    const entry = key.startsWith('Fn::') ? undefined : read(value, index);
    if (entry !== undefined) entries[key] = entry;
  }
  return entries;
}

function resourceOf(value: unknown, index: number): TemplateResource | undefined {
  if (!isFields(value) || typeof value.Type !== 'string') {
    if (own(value, 'Fn::Transform')) return undefined;
    throw new UnwedgeError('BadTemplate', `Resource number ${index + 1} of the template has no Type.`);
  }
  const { Type, Properties, Condition, DependsOn, ...attributes } = value;
  const resource: TemplateResource = { Type, ...attributes };
  if (isFields(Properties)) resource.Properties = Properties;
  if (typeof Condition === 'string') resource.Condition = Condition;
  if (DependsOn)
    resource.DependsOn =
      typeof DependsOn === 'string' ? DependsOn : listOf(DependsOn).flatMap((entry) => textOf(entry) ?? []);
  return resource;
}

export const isNoEcho = (parameter: TemplateParameter): boolean => textOf(parameter.NoEcho)?.toLowerCase() === 'true';

/** Where the resource is in its CDK app, if it came from one. */
export function constructPathOf(resource: TemplateResource | undefined): string | undefined {
  const path = own(resource?.Metadata, 'aws:cdk:path');
  return typeof path === 'string' ? path : undefined;
}
