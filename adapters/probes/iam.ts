import {
  GetGroupCommand,
  GetGroupPolicyCommand,
  GetInstanceProfileCommand,
  GetOpenIDConnectProviderCommand,
  GetPolicyCommand,
  GetRoleCommand,
  GetRolePolicyCommand,
  GetUserCommand,
  GetUserPolicyCommand,
  IAMClient,
  paginateGetAccountAuthorizationDetails,
  paginateListGroups,
  paginateListInstanceProfiles,
  paginateListPolicies,
  paginateListRoles,
  paginateListUsers,
} from '@aws-sdk/client-iam';
import { answers, gone, goneOn, onAllOf, present } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import type { DeclaredProbe } from './runner/declaration.ts';
import { arnOf, defineService, OPAQUE_ID } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const NAME = /^[\w+=,.@-]+$/;
const NOT_FOUND = 'NoSuchEntityException';
const MaxItems = 1000;
const entity = { id: NAME, goneOn: [NOT_FOUND] };

const identify = (item: { CreateDate?: Date; Tags?: { Key?: string }[] } | undefined, uniqueId: string | undefined) =>
  present({ created: item?.CreateDate, uniqueId, tags: item?.Tags });

/** False only where no statement could admit the service. Conditions and denials are not weighed. */
function mayTrust(encodedPolicy: string | undefined, service: string): boolean {
  if (encodedPolicy === undefined) return true;
  const statements = [JSON.parse(decodeURIComponent(encodedPolicy)).Statement].flat();
  return statements.some(({ Effect, Principal }) => {
    const principals = JSON.stringify(Principal ?? '*').toLowerCase();
    return Effect === 'Allow' && (principals.includes(`${service}.`) || principals.includes('"*"'));
  });
}

const INLINE_READS = {
  Role: (aws: IAMClient, RoleName: string, PolicyName: string) =>
    aws.send(new GetRolePolicyCommand({ RoleName, PolicyName })),
  User: (aws: IAMClient, UserName: string, PolicyName: string) =>
    aws.send(new GetUserPolicyCommand({ UserName, PolicyName })),
  Group: (aws: IAMClient, GroupName: string, PolicyName: string) =>
    aws.send(new GetGroupPolicyCommand({ GroupName, PolicyName })),
};
type Holder = keyof typeof INLINE_READS;

// The only call that shows the inline policies of more than one role.
const rolePolicies = listOf(
  'GetAccountAuthorizationDetails',
  (client: IAMClient) => paginateGetAccountAuthorizationDetails({ client }, { Filter: ['Role'], MaxItems }),
  (page) =>
    page.RoleDetailList?.flatMap((role) => role.RolePolicyList?.map((it) => `Role/${role.RoleName}/${it.PolicyName}`)),
);

/** `properties` gives, for each kind of holder, the property that names them. The physical id is not the policy's name. */
function inlinePolicy(properties: Partial<Record<Holder, string>>): DeclaredProbe<IAMClient> {
  const kinds = Object.entries(properties) as [Holder, string][];
  const holdersOf = ({ texts }: ProbedResource) =>
    kinds.flatMap(([kind, property]) => texts(property, NAME).map((name) => ({ kind, name })));
  const bulk = {
    list: rolePolicies,
    key(subject: ProbedResource) {
      const [first, ...others] = holdersOf(subject);
      // One key cannot vouch for several holders.
      if (others.length > 0) return undefined;
      return `${first?.kind}/${first?.name}/${subject.text('PolicyName', NAME)}`;
    },
  };
  return {
    actions: [
      ...kinds.map(([kind]) => `iam:Get${kind}Policy`),
      ...(properties.Role ? ['iam:GetAccountAuthorizationDetails'] : []),
    ],
    needs: ['PolicyName', ...Object.values(properties)],
    deletedBy: Object.fromEntries(kinds.map(([kind]) => [`Delete${kind}Policy`, `${kind.toLowerCase()}Name`])),
    id: OPAQUE_ID,
    call: `Get${kinds[0]?.[0]}Policy`,
    read: async (aws, subject) =>
      onAllOf(holdersOf(subject), ({ kind, name }) =>
        answers(INLINE_READS[kind](aws, name, subject.text('PolicyName', NAME))).catch(goneOn(NOT_FOUND)),
      ),
    ...(properties.Role ? bulk : {}),
  };
}

export const service = defineService<IAMClient>({
  client: IAMClient,
  eventSource: 'iam.amazonaws.com',
  probes: {
    'AWS::IAM::Role': {
      ...entity,
      deletedBy: { DeleteRole: 'roleName' },
      id: /^(?:arn:[\w-]+:iam::\d{12}:role\/(?:.*\/)?)?([\w+=,.@-]+)$/,
      call: 'GetRole',
      async read(aws, { id, optionalText }) {
        const { Role } = await aws.send(new GetRoleCommand({ RoleName: id }));
        const service = optionalText('AssumedBy', NAME);
        if (service && !mayTrust(Role?.AssumeRolePolicyDocument, service)) {
          return gone(`shows the role, but its trust policy does not admit ${service}`);
        }
        return identify(Role, Role?.RoleId);
      },
      // A stack's service role comes with `AssumedBy`, and its presence alone is not enough.
      key: ({ id, has }) => (has('AssumedBy') ? undefined : id),
      list: listOf(
        'ListRoles',
        (client) => paginateListRoles({ client }, { MaxItems }),
        (page) => page.Roles?.map((role) => [role.RoleName, identify(role, role.RoleId)]),
      ),
    },
    'AWS::IAM::User': {
      ...entity,
      deletedBy: { DeleteUser: 'userName' },
      call: 'GetUser',
      async read(aws, { id }) {
        const { User } = await aws.send(new GetUserCommand({ UserName: id }));
        return identify(User, User?.UserId);
      },
      list: listOf(
        'ListUsers',
        (client) => paginateListUsers({ client }, { MaxItems }),
        (page) => page.Users?.map((user) => [user.UserName, identify(user, user.UserId)]),
      ),
    },
    'AWS::IAM::Group': {
      ...entity,
      deletedBy: { DeleteGroup: 'groupName' },
      call: 'GetGroup',
      async read(aws, { id }) {
        const { Group } = await aws.send(new GetGroupCommand({ GroupName: id, MaxItems: 1 }));
        return identify(Group, Group?.GroupId);
      },
      list: listOf(
        'ListGroups',
        (client) => paginateListGroups({ client }, { MaxItems }),
        (page) => page.Groups?.map((group) => [group.GroupName, identify(group, group.GroupId)]),
      ),
    },
    'AWS::IAM::InstanceProfile': {
      ...entity,
      deletedBy: { DeleteInstanceProfile: 'instanceProfileName' },
      call: 'GetInstanceProfile',
      async read(aws, { id }) {
        const { InstanceProfile } = await aws.send(new GetInstanceProfileCommand({ InstanceProfileName: id }));
        return identify(InstanceProfile, InstanceProfile?.InstanceProfileId);
      },
      list: listOf(
        'ListInstanceProfiles',
        (client) => paginateListInstanceProfiles({ client }, { MaxItems }),
        (page) => page.InstanceProfiles?.map((it) => [it.InstanceProfileName, identify(it, it.InstanceProfileId)]),
      ),
    },
    'AWS::IAM::ManagedPolicy': {
      ...entity,
      deletedBy: { DeletePolicy: 'policyArn' },
      id: arnOf('iam', /policy\/\S+/),
      call: 'GetPolicy',
      async read(aws, { id }) {
        const { Policy } = await aws.send(new GetPolicyCommand({ PolicyArn: id }));
        return identify(Policy, Policy?.PolicyId);
      },
      list: listOf(
        'ListPolicies',
        (client) => paginateListPolicies({ client }, { Scope: 'Local', MaxItems }),
        (page) => page.Policies?.map((policy) => [policy.Arn, identify(policy, policy.PolicyId)]),
      ),
    },
    'AWS::IAM::OIDCProvider': {
      ...entity,
      deletedBy: { DeleteOpenIDConnectProvider: 'openIDConnectProviderArn' },
      id: arnOf('iam', /oidc-provider\/\S+/),
      call: 'GetOpenIDConnectProvider',
      read: (aws, { id }) => answers(aws.send(new GetOpenIDConnectProviderCommand({ OpenIDConnectProviderArn: id }))),
    },
    'AWS::IAM::Policy': inlinePolicy({ Role: 'Roles', User: 'Users', Group: 'Groups' }),
    'AWS::IAM::RolePolicy': inlinePolicy({ Role: 'RoleName' }),
    'AWS::IAM::UserPolicy': inlinePolicy({ User: 'UserName' }),
    'AWS::IAM::GroupPolicy': inlinePolicy({ Group: 'GroupName' }),
  },
});
