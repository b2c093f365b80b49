import type { Stack } from '../model/stack.ts';
import { COMPONENT_TAG } from '../model/tokens.ts';

// CloudFormation has no field for a stack's owner. These are the names and tags that the owners give their stacks.
const OWNERS: { owner: string; name?: RegExp; tag?: RegExp }[] = [
  { owner: "Unwedge's own installation", tag: new RegExp(`^${COMPONENT_TAG}$`) },
  { owner: 'a StackSet', name: /^StackSet-/ },
  { owner: 'AWS Control Tower', name: /^AWSControlTower/ },
  { owner: 'Service Catalog', name: /^SC-\d{12}-pp-/, tag: /^aws:servicecatalog:provision/ },
  { owner: 'Elastic Beanstalk', name: /^awseb-e-/, tag: /^elasticbeanstalk:environment-id$/ },
  { owner: 'AWS Proton', name: /^AWSProton-/, tag: /^proton:/ },
  { owner: 'AWS Config', name: /^awsconfigconforms-/ },
  { owner: 'AWS Cloud9', name: /^aws-cloud9-/ },
  { owner: 'Amazon ECS', name: /^(Infra-ECS-Cluster-|ECS-Console-V2-)/ },
  { owner: 'the Serverless Application Repository', tag: /^serverlessrepo:applicationId$/ },
];

/** Who, if anyone, keeps the source of this stack's template and would undo or trip over an edit. */
export function ownerOf(stack: Stack): string | undefined {
  const keys = Object.keys(stack.tags);
  return OWNERS.find(({ name, tag }) => name?.test(stack.name) || keys.some((key) => tag?.test(key)))?.owner;
}
