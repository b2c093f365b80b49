import {
  CognitoIdentityProviderClient,
  DescribeUserPoolCommand,
  paginateListUserPoolClients,
  paginateListUserPools,
} from '@aws-sdk/client-cognito-identity-provider';
import { answers } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { amongChildren } from './runner/children.ts';
import { defineService } from './runner/declaration.ts';
import { type ProbedResource, requireHere } from './runner/probed-resource.ts';

const POOL_ID = /^[a-z\d-]+_[a-zA-Z\d]+$/;
const MaxResults = 60;

/** A pool's id starts with its region. */
function here({ place }: ProbedResource, poolId: string): string {
  requireHere(place, { region: poolId.split('_')[0] });
  return poolId;
}

export const service = defineService<CognitoIdentityProviderClient>({
  client: CognitoIdentityProviderClient,
  eventSource: 'cognito-idp.amazonaws.com',
  probes: {
    // AWS Support can bring a pool back for 14 days, under its old id.
    'AWS::Cognito::UserPool': {
      deletedBy: { DeleteUserPool: 'userPoolId' },
      id: POOL_ID,
      call: 'DescribeUserPool',
      goneOn: ['ResourceNotFoundException'],
      read: async (aws, subject) =>
        answers(aws.send(new DescribeUserPoolCommand({ UserPoolId: here(subject, subject.id) }))),
      list: listOf(
        'ListUserPools',
        (client) => paginateListUserPools({ client }, { MaxResults }),
        (page) => page.UserPools?.map((pool) => pool.Id),
      ),
    },
    // DescribeUserPoolClient would return the client's secret.
    'AWS::Cognito::UserPoolClient': {
      needs: ['UserPoolId'],
      idIsNeverReissued: true,
      deletedBy: { DeleteUserPoolClient: 'userPoolId' },
      id: /^[\w+]+$/,
      call: 'ListUserPoolClients',
      goneOn: ['ResourceNotFoundException'],
      read: amongChildren(
        (subject) => here(subject, subject.text('UserPoolId', POOL_ID)),
        (client: CognitoIdentityProviderClient, UserPoolId) =>
          paginateListUserPoolClients({ client }, { UserPoolId, MaxResults }),
        (page) => page.UserPoolClients?.map((each) => each.ClientId),
      ),
    },
  },
});
