import {
  AddRoleToInstanceProfileCommand,
  AttachRolePolicyCommand,
  CreateRoleCommand,
  GetRoleCommand,
  IAMClient,
  PutRolePolicyCommand,
  paginateListAttachedRolePolicies,
  paginateListInstanceProfilesForRole,
  paginateListRolePolicies,
  UpdateAssumeRolePolicyCommand,
} from '@aws-sdk/client-iam';
import { mayAllow, mayDeny } from '../../core/catalog/policy-effects.ts';
import type { PropertiesOf } from '../../core/catalog/remedies.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import { firstOf } from '../aws/paging.ts';
import {
  attached,
  fromTagList,
  type Recreator,
  SEAL,
  type Setting,
  sealingPolicy,
  toTagList,
  type Work,
} from './recreator.ts';

type RoleWork = Work<PropertiesOf<'AWS::IAM::Role'>>;
type Policy = Setting & { turn: number };

const readRole = ({ session, id }: RoleWork) =>
  unlessError('iam:GetRole', ['NoSuchEntityException'], () =>
    session.client(IAMClient).send(new GetRoleCommand({ RoleName: id })),
  );

/** Policies go on one by one, and any may hold a Deny. So nobody can assume the role until the last write. */
export const role: Recreator<'AWS::IAM::Role'> = {
  async tags(work) {
    const reply = await readRole(work);
    return reply && fromTagList(reply.Role?.Tags);
  },
  create({ session, id, properties, write }, tags) {
    const { Policies: _inline, ManagedPolicyArns: _managed, ...settings } = properties;
    const command = new CreateRoleCommand({
      ...settings,
      RoleName: id,
      AssumeRolePolicyDocument: sealingPolicy({ Action: 'sts:AssumeRole' }),
      Tags: toTagList(tags),
    });
    return write('iam:CreateRole', () => session.client(IAMClient).send(command), 'EntityAlreadyExistsException');
  },
  settings(work) {
    const { Policies = [], ManagedPolicyArns = [] } = work.properties;
    const policies = [
      ...Policies.map((policy) => inlinePolicy(work, 'Policies', policy)),
      ...ManagedPolicyArns.map((arn) => managedPolicy(work, 'ManagedPolicyArns', arn)),
      ...attached(work, 'AWS::IAM::Policy', 'AWS::IAM::RolePolicy').map(({ name, properties }) =>
        inlinePolicy(work, name, properties),
      ),
      ...attached(work, 'AWS::IAM::ManagedPolicy').map(({ name, physicalId, properties }) =>
        managedPolicy(work, name, physicalId, properties.PolicyDocument),
      ),
    ];
    return [
      ...policies.sort((a, b) => a.turn - b.turn),
      ...attached(work, 'AWS::IAM::InstanceProfile').map((one) => instanceProfile(work, one.name, one.physicalId)),
      trust(work),
    ];
  },
};

/** What only denies comes first, and what only allows last. */
const turnOf = (document: unknown): number => Number(mayAllow(document)) - Number(mayDeny(document));

async function anyPage<Page>(action: string, pages: AsyncIterable<Page>, has: (page: Page) => boolean | undefined) {
  return Boolean(await callAws(action, () => firstOf(pages, has)));
}

function inlinePolicy(
  { session, id: RoleName, write }: RoleWork,
  name: string,
  policy: { PolicyName: string; PolicyDocument: string },
): Policy {
  const client = session.client(IAMClient);
  return {
    name,
    turn: turnOf(policy.PolicyDocument),
    isSet: () =>
      anyPage('iam:ListRolePolicies', paginateListRolePolicies({ client }, { RoleName }), (page) =>
        page.PolicyNames?.includes(policy.PolicyName),
      ),
    set: () => write('iam:PutRolePolicy', () => client.send(new PutRolePolicyCommand({ RoleName, ...policy }))),
  };
}

function managedPolicy(
  { session, id: RoleName, write }: RoleWork,
  name: string,
  arn: string,
  document?: unknown,
): Policy {
  const client = session.client(IAMClient);
  const command = new AttachRolePolicyCommand({ RoleName, PolicyArn: arn });
  return {
    name,
    // Nearly all of AWS's own policies only allow.
    turn: arn.includes(':iam::aws:policy/') ? 1 : turnOf(document),
    isSet: () =>
      anyPage('iam:ListAttachedRolePolicies', paginateListAttachedRolePolicies({ client }, { RoleName }), (page) =>
        page.AttachedPolicies?.some(({ PolicyArn }) => PolicyArn === arn),
      ),
    set: () => write('iam:AttachRolePolicy', () => client.send(command)),
  };
}

function instanceProfile(
  { session, id: RoleName, write }: RoleWork,
  name: string,
  InstanceProfileName: string,
): Setting {
  const client = session.client(IAMClient);
  const command = new AddRoleToInstanceProfileCommand({ RoleName, InstanceProfileName });
  return {
    name,
    isSet: () =>
      anyPage(
        'iam:ListInstanceProfilesForRole',
        paginateListInstanceProfilesForRole({ client }, { RoleName }),
        (page) => page.InstanceProfiles?.some((profile) => profile.InstanceProfileName === InstanceProfileName),
      ),
    set: () => write('iam:AddRoleToInstanceProfile', () => client.send(command)),
  };
}

function trust(work: RoleWork): Setting {
  const { session, id: RoleName, properties, write } = work;
  const command = new UpdateAssumeRolePolicyCommand({ RoleName, PolicyDocument: properties.AssumeRolePolicyDocument });
  return {
    name: 'AssumeRolePolicyDocument',
    isSet: async () => (await readRole(work))?.Role?.AssumeRolePolicyDocument?.includes(SEAL) === false,
    set: () => write('iam:UpdateAssumeRolePolicy', () => session.client(IAMClient).send(command)),
  };
}
