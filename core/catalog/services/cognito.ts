import { itsArn, itsId, itsName, type Types } from '../description.ts';

export const holdData = 'AWS::Cognito::(IdentityPool|UserPool)';
export const holdNoData =
  'AWS::Cognito::(IdentityPoolRoleAttachment|UserPoolClient|UserPoolDomain|UserPoolResourceServer)';
export const carryIdentity = 'AWS::Cognito::(IdentityPool|UserPoolClient|UserPoolDomain)';

export const types = {
  'AWS::Cognito::UserPool': { arn: 'cognito-idp:userpool/', attributes: { Arn: itsArn, UserPoolId: itsId } },
  'AWS::Cognito::UserPoolClient': { attributes: { ClientId: itsName } },
} satisfies Types;
