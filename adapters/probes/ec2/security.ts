import type { EC2Client } from '@aws-sdk/client-ec2';
import {
  DescribeNetworkAclsCommand,
  DescribeSecurityGroupRulesCommand,
  DescribeSecurityGroupsCommand,
} from '@aws-sdk/client-ec2';
import type { ProbeAnswer } from '../runner/answer.ts';
import { ambiguous, present, presentIf } from '../runner/answer.ts';
import type { DeclaredProbe } from '../runner/declaration.ts';
import { OPAQUE_ID } from '../runner/declaration.ts';
import { isTaggedFor } from '../runner/ownership.ts';
import type { ProbedResource } from '../runner/probed-resource.ts';
import { described, ec2Id, generated } from './described.ts';

const groups = described({
  call: 'DescribeSecurityGroups',
  filter: 'group-id',
  goneOn: ['InvalidGroup.NotFound'],
  send: (aws, query, GroupIds) => aws.send(new DescribeSecurityGroupsCommand({ ...query, GroupIds })),
  sightings: (reply) => reply.SecurityGroups?.map((group) => group.GroupId),
}).reads();

/** A group declared without a VPC is in the default one, and has its name for a physical id. No name starts with `sg-`. */
const isNamed = ({ id }: ProbedResource) => !id.startsWith('sg-');

async function readNamedGroup(aws: EC2Client, subject: ProbedResource): Promise<ProbeAnswer> {
  const { SecurityGroups } = await aws.send(new DescribeSecurityGroupsCommand({ GroupNames: [subject.id] }));
  const [group] = SecurityGroups ?? [];
  if (!group) return presentIf(false);
  // A group does not say when it was made. Until a scan has seen its id, only CloudFormation's tags tell whose it is.
  const isKnown = subject.uniqueId !== undefined || !subject.owner || isTaggedFor(subject, group.Tags);
  return isKnown
    ? present({ uniqueId: group.GroupId })
    : ambiguous("shows a group of this name without the stack's tags");
}

const rules = described({
  call: 'DescribeSecurityGroupRules',
  filter: 'security-group-rule-id',
  goneOn: ['InvalidSecurityGroupRuleId.NotFound'],
  send: (aws, query, SecurityGroupRuleIds) =>
    aws.send(new DescribeSecurityGroupRulesCommand({ ...query, SecurityGroupRuleIds })),
  sightings: (reply) => reply.SecurityGroupRules?.map((rule) => rule.SecurityGroupRuleId),
});

const acls = described({
  call: 'DescribeNetworkAcls',
  filter: 'network-acl-id',
  goneOn: ['InvalidNetworkAclID.NotFound'],
  send: (aws, query, NetworkAclIds) => aws.send(new DescribeNetworkAclsCommand({ ...query, NetworkAclIds })),
  sightings: (reply) =>
    reply.NetworkAcls?.flatMap(({ NetworkAclId: id, Entries = [], Associations = [] }) => [
      id,
      ...Entries.map((entry) => `${id}|${entry.Egress}|${entry.RuleNumber}`),
      ...Associations.flatMap((it) => [`${id}|${it.NetworkAclAssociationId}`, `${id}|${it.SubnetId}`]),
    ]),
});

// A rule can be revoked by its ports and peers, and then the call names only the group.
const ruleRevokedBy = (eventName: string) => ({
  ...generated('sgr', { [eventName]: 'groupId' }),
  ...rules.reads(),
  needs: ['GroupId'],
});

const ACL_ID = ec2Id('acl');

export const securityProbes: Record<string, DeclaredProbe<EC2Client>> = {
  'AWS::EC2::SecurityGroup': {
    ...groups,
    deletedBy: { DeleteSecurityGroup: ['groupId', 'groupName'] },
    id: /^sg-(?:[\da-f]{8}|[\da-f]{17})$|^(?!sg-)[\w .:/()#,@[\]+=&;{}!$-]+$/,
    // The second is the answer of a region whose default VPC is gone.
    goneOn: [...groups.goneOn, 'VPCIdNotSpecified'],
    key: (subject) => (isNamed(subject) ? subject.uniqueId : subject.id),
    read: (aws, subject) => (isNamed(subject) ? readNamedGroup : groups.read)(aws, subject),
  },
  // Rules made before EC2 gave them ids have an opaque physical id, and are reported as not read.
  'AWS::EC2::SecurityGroupIngress': ruleRevokedBy('RevokeSecurityGroupIngress'),
  'AWS::EC2::SecurityGroupEgress': ruleRevokedBy('RevokeSecurityGroupEgress'),
  'AWS::EC2::NetworkAcl': { ...generated('acl', { DeleteNetworkAcl: 'networkAclId' }), ...acls.reads() },
  'AWS::EC2::NetworkAclEntry': {
    needs: ['NetworkAclId', 'Egress', 'RuleNumber'],
    deletedBy: { DeleteNetworkAclEntry: 'networkAclId' },
    id: OPAQUE_ID,
    ...acls.reads(({ text, optionalText }) => {
      const isEgress = optionalText('Egress', /^(?:true|false)$/i)?.toLowerCase() ?? false;
      return `${text('NetworkAclId', ACL_ID)}|${isEgress}|${Number(text('RuleNumber', /^\d+$/))}`;
    }),
  },
  'AWS::EC2::SubnetNetworkAclAssociation': {
    ...generated('aclassoc', { ReplaceNetworkAclAssociation: 'associationId' }),
    ...acls.association('NetworkAclId', 'acl'),
  },
};
