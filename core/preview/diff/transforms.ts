import { listOf } from '../../model/values.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { readDocument } from '../../template/document.ts';
import { parseTemplate, type Template } from '../../template/parse.ts';
import { fatesUnder } from '../preflight/fate.ts';
import { likeness } from './sameness.ts';

const PLAIN_TRANSFORMS = /^AWS::(Serverless-2016-10-31|LanguageExtensions|SecretsManager-[\d-]+)$/;

export const isServerless = (type: string): boolean => type.startsWith('AWS::Serverless::');

/** What can be said of a template that CloudFormation rewrites before it deploys it. Unwedge runs no transform. */
export interface Transforms {
  /** The deployed template before its transforms: the one to hold the new text against. */
  original: Template;
  /** Whether the two texts say the same, to the last section. */
  isUnchanged: boolean;
  /** A macro, or an included file, can change or declare any resource. */
  hasMacro: boolean;
  /** Whether what every Serverless resource is made from is unchanged. */
  keepsSettings: boolean;
  /** For a deployed resource that the new text does not declare. */
  fateOf(logicalId: string): 'kept' | 'removed' | 'unknown';
  /** Whether a transform may remove or replace a resource that the two texts seem to leave in place. */
  mayChange(logicalId: string): boolean;
}

export function isTransformed(template: Template, text: string): boolean {
  return template.Transform !== undefined || /Fn::Transform|!Transform\b/.test(text);
}

export function readTransforms(
  deployed: DeployedStack,
  originalText: string,
  next: DeployedStack,
  hasNewParameters: boolean,
): Transforms {
  const original = parseTemplate(originalText);
  const [ours, theirs] = [readDocument(originalText).value, readDocument(next.templateText).value];
  const text = JSON.stringify(theirs);
  const hasMacro =
    text.includes('"Fn::Transform"') || !listOf(theirs.Transform).every((name) => PLAIN_TRANSFORMS.test(String(name)));
  const isUnchanged = likeness(ours, theirs) !== 'different';
  const keepsSettings = ['Globals', 'Transform', 'Conditions', 'Mappings'].every(
    (section) => likeness(ours[section], theirs[section]) !== 'different',
  );
  const bySource = fatesUnder(next.template, deployed, original);
  const mayDeclareMore = hasMacro || text.includes('"Fn::ForEach::');
  return {
    original,
    isUnchanged,
    hasMacro,
    keepsSettings,
    mayChange(logicalId) {
      const isGenerated = !(logicalId in original.Resources);
      return hasMacro ? hasNewParameters || !isUnchanged : hasNewParameters && isGenerated;
    },
    fateOf(logicalId) {
      if (isUnchanged) return 'kept';
      const fate = bySource(logicalId);
      if (fate === 'removed') return mayDeclareMore ? 'unknown' : fate;
      return keepsSettings && !hasMacro ? fate : 'unknown';
    },
  };
}
