import type { Region } from '../../world.ts';
import { requireChangeSet } from '../change-sets/lifecycle.ts';
import { Failure } from '../failure.ts';
import { requireStack } from '../stacks.ts';
import { isOn } from '../switches.ts';
import { iamCapabilityOf } from '../template/capabilities.ts';
import { isTrue } from '../template/functions.ts';
import { defaultOf } from '../template/parameters.ts';
import { parseText } from '../template/parse.ts';
import { declaredTransforms, outlineOf, toTemplate } from '../template/template.ts';
import { validateReferences } from '../template/validate.ts';
import { asText, withoutNonAscii } from '../template/values.ts';
import { typeSpec } from '../types/specs.ts';
import { onChangeSet } from './change-sets.ts';
import { type CloudFormationOperations, onStack, templateText } from './requests.ts';

export const templateReads: CloudFormationOperations = {
  GetTemplate: {
    ...onChangeSet,
    handle(input, { region }) {
      const { StackName, ChangeSetName, TemplateStage = 'Processed' } = input;
      if (!StackName && !ChangeSetName) throw new Failure('StackName is required if ChangeSetName is not specified.');
      if (!StackName && !ChangeSetName?.startsWith('arn:')) throw new Failure('StackName is a required parameter.');
      const changeSet = ChangeSetName ? requireChangeSet(region, input) : undefined;
      const { deployment } = changeSet ?? requireStack(region, StackName);
      const refusedText = isOn(region, 'failedChangeSetKeepsTemplate') ? changeSet?.refusedText : undefined;
      const text = TemplateStage === 'Original' ? deployment?.originalText : deployment?.processedText;
      return { TemplateBody: withoutNonAscii(text ?? refusedText ?? ''), StagesAvailable: ['Original', 'Processed'] };
    },
  },

  GetTemplateSummary: {
    ...onStack,
    handle(input, call) {
      const text = input.StackName
        ? deployedText(call.region, input.StackName)
        : templateText(input, call, call.caller);
      const summary = summarize(text);
      const { document, resources } = summary.template;
      const types = [...new Set([...resources.values()].map(({ Type }) => Type))];
      return {
        ...summary.fields,
        Version: asText(document.AWSTemplateFormatVersion) ?? '2010-09-09',
        Metadata: asText(document.Metadata),
        ResourceTypes: types,
        ResourceIdentifierSummaries: types.map((type) => ({
          ResourceType: type,
          LogicalResourceIds: [...resources].filter(([, { Type }]) => Type === type).map(([logicalId]) => logicalId),
          ResourceIdentifiers: typeSpec(type)?.primaryIdentifier,
        })),
      };
    },
  },

  ValidateTemplate: (input, call) => summarize(templateText(input, call, call.caller)).fields,
};

function deployedText(region: Region, name: string): string {
  const { deployment } = requireStack(region, name);
  if (!deployment) throw new Failure('GetTemplateSummary cannot be called on REVIEW_IN_PROGRESS stacks.');
  return deployment.originalText;
}

/** A template with a transform cannot be checked until that has run, so loops are left out and names are not checked. */
function summarize(text = '') {
  const document = parseText(text);
  const transforms = declaredTransforms(document);
  const template = transforms.length > 0 ? outlineOf(document) : toTemplate(document);
  if (transforms.length === 0) validateReferences(template);
  const capability = iamCapabilityOf(template);
  const fields = {
    Description: template.description,
    Capabilities: capability && [capability],
    DeclaredTransforms: transforms.length > 0 ? transforms : undefined,
    Parameters: [...template.parameters].map(([ParameterKey, declaration]) => ({
      ParameterKey,
      ParameterType: asText(declaration.Type),
      DefaultValue: defaultOf(declaration),
      NoEcho: isTrue(declaration.NoEcho),
      Description: asText(declaration.Description),
    })),
  };
  return { template, fields };
}
