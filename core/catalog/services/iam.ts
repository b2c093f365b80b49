import * as z from 'zod';
import { arnIn, type Place } from '../../model/place.ts';
import { type AttributeSource, type Grants, ID_AS_ARN, type Types } from '../description.ts';
import { allowIn, passedTo } from '../grants.ts';
import { count, jsonText, optionals, tags, text, texts } from '../property-values.ts';

export const holdNoData = `
  AWS::IAM::(Group|GroupPolicy|InstanceProfile|ManagedPolicy|OIDCProvider|Policy|Role|RolePolicy|User|UserPolicy)
  AWS::IAM::UserToGroupAddition`;
export const carryIdentity = 'AWS::IAM::AccessKey';

const role = () =>
  optionals({
    RoleName: text,
    Path: text,
    Description: text,
    MaxSessionDuration: count,
    PermissionsBoundary: text,
    ManagedPolicyArns: texts,
    Policies: z.array(z.strictObject({ PolicyName: text, PolicyDocument: jsonText })),
    Tags: tags,
  }).extend({ AssumeRolePolicyDocument: jsonText });

const inlinePolicy = () => z.object({ PolicyName: text, PolicyDocument: jsonText });

const iamArn = (place: Place, resource: string) => arnIn({ ...place, region: '' }, 'iam', resource);

const arnWithPath =
  (kind: string) =>
  ({ place, physicalId, property }: AttributeSource) => {
    const path = property('Path') ?? '/';
    return typeof path === 'string' ? iamArn(place, kind + path + physicalId) : undefined;
  };

const ACTIONS = 'AttachRolePolicy CreateRole GetRole List*Role* PutRolePolicy TagRole UpdateAssumeRolePolicy';

const roleGrants: Grants = ({ physicalId, properties: { Path }, place }) => {
  // IAM authorises a read of a missing role by its bare name, since there is no path to go by.
  const paths = new Set(['/', typeof Path === 'string' ? Path : '/']);
  const arns = [...paths].map((path) => iamArn(place, `role${path}${physicalId}`));
  const profiles = allowIn('iam', 'AddRoleToInstanceProfile', iamArn(place, 'instance-profile/*'));
  return [allowIn('iam', ACTIONS, ...arns), passedTo('ec2', arns), profiles];
};

const host = 'AWS::IAM::Role';

export const types = {
  'AWS::IAM::Group': { attributes: { Arn: arnWithPath('group') } },
  'AWS::IAM::InstanceProfile': {
    attributes: { Arn: arnWithPath('instance-profile') },
    hangsOn: { host, via: 'Roles', schema: () => z.object({}) },
  },
  'AWS::IAM::ManagedPolicy': {
    idInArn: /^iam:policy\/.+$/,
    attributes: { PolicyArn: ID_AS_ARN },
    hangsOn: { host, via: 'Roles', schema: () => z.object({ PolicyDocument: z.unknown().optional() }) },
  },
  'AWS::IAM::Policy': { hangsOn: { host, via: 'Roles', schema: inlinePolicy }, worksLike: 'AWS::IAM::RolePolicy' },
  'AWS::IAM::Role': {
    idInArn: /^iam:role\/(?:.*\/)?([^/]+)$/,
    attributes: { Arn: arnWithPath('role') },
    reissued: ['RoleId'],
    recreate: { schema: role, grants: roleGrants },
  },
  'AWS::IAM::RolePolicy': { hangsOn: { host, via: 'RoleName', schema: inlinePolicy } },
  'AWS::IAM::User': { attributes: { Arn: arnWithPath('user') } },
} satisfies Types;
