import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { AssumeRoleCommand, STSClient } from '@aws-sdk/client-sts';
import { callAws } from '../../../adapters/aws/errors.ts';
import { clientConfig } from '../../../adapters/aws/session.ts';
import { hasCode } from '../../../core/model/errors.ts';
import { poll } from '../poll.ts';
import { functionResources } from '../resources.ts';
import { Inconclusive, type Trial } from '../trial.ts';

const policy = (...Statement: object[]) => ({ Version: '2012-10-17', Statement });

const Reader = {
  Type: 'AWS::IAM::Role',
  Properties: {
    AssumeRolePolicyDocument: policy({
      Effect: 'Allow',
      Principal: { AWS: { 'Fn::Sub': 'arn:${AWS::Partition}:iam::${AWS::AccountId}:root' } },
      Action: 'sts:AssumeRole',
    }),
    Policies: [
      {
        PolicyName: 'read',
        PolicyDocument: policy(
          { Effect: 'Allow', Action: 'cloudformation:GetResource', Resource: '*' },
          { Effect: 'Allow', Action: ['lambda:Get*', 'lambda:List*'], Resource: { 'Fn::GetAtt': ['Function', 'Arn'] } },
          { Effect: 'Deny', Action: 'kms:Decrypt', Resource: '*' },
        ),
      },
    ],
  },
};

export const environment: Trial = {
  name: "a function's variables, read without the right to decrypt",
  observes: ['hiddenEnvironmentIsLeftOut'],
  async run({ lab, observe }) {
    const { connection, place } = lab.session;
    const Resources = { ...functionResources({ Environment: { Variables: { STAGE: 'rehearsal' } } }), Reader };
    const stack = await lab.create('environment', { Resources });
    const { type: TypeName, physicalId: Identifier } = await stack.resource('Function');
    const RoleArn = `arn:${place.partition}:iam::${place.account}:role/${(await stack.resource('Reader')).physicalId}`;
    const here = { ...connection, region: place.region };
    const assume = new AssumeRoleCommand({ RoleArn, RoleSessionName: lab.prefix });
    const { Credentials } = await poll(lab.clock, 'a new role to become usable', () =>
      callAws('sts:AssumeRole', () => lab.session.client(STSClient).send(assume)).catch((error: unknown) => {
        if (hasCode(error, 'AccessDenied')) return undefined;
        throw error;
      }),
    );
    const { AccessKeyId: accessKeyId = '', SecretAccessKey: secretAccessKey = '', SessionToken } = Credentials ?? {};
    const credentials = { accessKeyId, secretAccessKey, sessionToken: SessionToken };
    await observe('hiddenEnvironmentIsLeftOut', async () => {
      const reader = new CloudControl(clientConfig({ ...here, credentials }));
      const { ResourceDescription } = await reader.getResource({ TypeName, Identifier });
      const { Environment } = JSON.parse(ResourceDescription?.Properties ?? '{}');
      if (Environment?.Variables?.STAGE) throw new Inconclusive('The Deny did not hide the variables.');
      return Environment === undefined;
    });
  },
};
