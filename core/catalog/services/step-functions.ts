import { ID_AS_ARN, LAST_SEGMENT, type Types } from '../description.ts';

export const holdNoData = 'AWS::StepFunctions::(StateMachine|StateMachineAlias|StateMachineVersion)';

export const types = {
  'AWS::StepFunctions::StateMachine': {
    name: LAST_SEGMENT,
    attributes: { Arn: ID_AS_ARN, Name: LAST_SEGMENT },
    cloudControl: { nameProperty: 'StateMachineName', rebuiltWith: ['DefinitionS3Location'] },
  },
} satisfies Types;
