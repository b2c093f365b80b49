import type { Properties, Resource } from '../../resource-table.ts';
import type { Region } from '../../world.ts';
import { hostList, writtenTo } from '../model/host-list.ts';
import { defineKind, type Kind, type KindDefinition } from '../model/kind.ts';
import { byId, hex, nameIn } from '../model/values.ts';

const missing = 'NoSuchEntityException';

export const iamArn = (account: string, noun: string, name: string | undefined, path = '/') =>
  `arn:aws:iam::${account}:${noun}${path}${name}`;

const uniqueId = (prefix: string) => prefix + hex(17).toUpperCase();

function defineEntity(name: string, noun: string, idPrefix: string, more: KindDefinition = {}) {
  return defineKind(`AWS::IAM::${name}`, {
    missing,
    notFound: (id) => `The ${noun} with name ${id} cannot be found.`,
    attributes: ({ account, physicalId, properties, attributes }) => ({
      Arn: iamArn(account, noun, physicalId, properties.Path),
      [`${name}Id`]: attributes[`${name}Id`] ?? uniqueId(idPrefix),
    }),
    deletedBy: [`iam:Delete${name}`, byId(`${name}Name`)],
    ...more,
  });
}

/** A role, user or group, with the three ways in which a policy gets onto one. */
function defineHolder(name: 'Role' | 'User' | 'Group', idPrefix: string) {
  const kind = defineEntity(name, name.toLowerCase(), idPrefix, {
    read: (entity, region) => withAttachments(region, holders[name], entity),
    afterRemoval({ physicalId }, region) {
      holders[name].shared.detachAll(region, physicalId);
      holders[name].attached.detachAll(region, physicalId);
      if (name === 'Role') profileRoles.detachAll(region, physicalId);
    },
  });
  const own = defineKind(`AWS::IAM::${name}Policy`, {
    parent: [kind, (properties) => properties[`${name}Name`]],
    deletedBy: [`iam:Delete${name}Policy`, ({ properties }) => policyCall(name, properties[`${name}Name`], properties)],
  });
  return { kind, own };
}

/** IAM does not know who put a policy on a holder, so a read lists those of other resources too. */
function withAttachments(
  region: Region,
  { own, shared, attached }: Holder,
  { physicalId, properties }: Resource,
): Properties {
  const inline = [...own.under(region, physicalId), ...shared.on(region, physicalId)].map((one) => one.properties);
  const byName = new Map(
    [...inline, ...(properties.Policies ?? [])].map(({ PolicyName, PolicyDocument }) => [
      PolicyName,
      { PolicyName, PolicyDocument },
    ]),
  );
  const arns = attached.on(region, physicalId).map((policy) => policy.physicalId);
  return {
    ...properties,
    ...(inline.length > 0 && { Policies: [...byName.values()] }),
    ...(arns.length > 0 && { ManagedPolicyArns: [...new Set([...(properties.ManagedPolicyArns ?? []), ...arns])] }),
  };
}

const policyCall = (holder: string, name: unknown, { PolicyName }: Properties) => ({
  [`${holder}Name`]: name,
  PolicyName,
});

const role = defineHolder('Role', 'AROA');
const user = defineHolder('User', 'AIDA');
const group = defineHolder('Group', 'AGPA');
const onHolders = writtenTo({ Roles: role.kind, Users: user.kind, Groups: group.kind });

const sharedPolicies: Kind = defineKind('AWS::IAM::Policy', {
  ...onHolders,
  physicalId: (_, naming) => naming.generatedName(24),
  deletedBy: ['iam:DeleteRolePolicy', ({ properties }) => policyCall('Role', properties.Roles?.[0], properties)],
  erase: (policy, region) => sharedPolicies.change(region, policy, { Roles: [], Users: [], Groups: [] }),
});

export const managedPolicies = defineKind('AWS::IAM::ManagedPolicy', {
  ...onHolders,
  missing,
  notFound: (arn) => `Policy ${arn} was not found.`,
  physicalId: (properties, naming) =>
    iamArn(naming.region.account, 'policy', nameIn(properties, 'ManagedPolicyName', naming, 128), properties.Path),
  attributes: ({ attributes }) => ({ PolicyId: attributes.PolicyId ?? uniqueId('ANPA'), DefaultVersionId: 'v1' }),
  deletedBy: ['iam:DeletePolicy', byId('PolicyArn')],
});

const lists = (member: string) => ({
  shared: hostList(sharedPolicies, member),
  attached: hostList(managedPolicies, member),
});

export interface Holder extends ReturnType<typeof lists> {
  kind: Kind;
  own: Kind;
}

export const holders: Record<'Role' | 'User' | 'Group', Holder> = {
  Role: { ...role, ...lists('Roles') },
  User: { ...user, ...lists('Users') },
  Group: { ...group, ...lists('Groups') },
};

export const roles = role.kind;
export const instanceProfiles = defineEntity('InstanceProfile', 'instance-profile', 'AIPA');
export const profileRoles = hostList(instanceProfiles, 'Roles');

export const accessKeys = defineKind('AWS::IAM::AccessKey', {
  physicalId: () => uniqueId('AKIA').slice(0, 20),
  parent: [user.kind, ({ UserName }) => UserName],
  deletedBy: [
    'iam:DeleteAccessKey',
    ({ physicalId, properties }) => ({ AccessKeyId: physicalId, UserName: properties.UserName }),
  ],
});

export const oidcProviders = defineKind('AWS::IAM::OIDCProvider', {
  missing,
  physicalId: ({ Url }, { region }) => iamArn(region.account, 'oidc-provider', String(Url).replace('https://', '')),
  deletedBy: ['iam:DeleteOpenIDConnectProvider', byId('OpenIDConnectProviderArn')],
});
