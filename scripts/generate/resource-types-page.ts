import { factsOf, S3_OBJECT_TYPE, topLevelNeeds } from '../../core/catalog/facts.ts';
import { cloudControlPolicies } from '../../core/catalog/policies.ts';
import { isAttachment, isMadeByCloudControl, isRecreatableByName, isRestorable } from '../../core/catalog/remedies.ts';
import { UNPROBEABLE_REASONS } from '../../core/catalog/unprobeable.ts';
import { code, table } from './markdown.ts';
import { type Declaration, readDeclarations } from './own-types.ts';

function recreation(type: string): string {
  if (isRecreatableByName(type) || isMadeByCloudControl(type)) return 'by name';
  return isAttachment(type) ? 'with its host' : '';
}

function rowOf({ type, probe }: Declaration): string[] {
  return [
    code(type),
    code(probe.call),
    code(probe.list?.call, probe.batch?.call),
    code(...topLevelNeeds(probe)),
    factsOf(type).holdsData ? 'yes' : '',
    isRestorable(type) ? code(probe.reversal) : '',
    recreation(type),
    code(...probe.actions),
  ];
}

export async function generateResourceTypesPage(): Promise<Record<string, string>> {
  const declarations = (await readDeclarations()).filter(({ type }) => type !== S3_OBJECT_TYPE);
  const page = `<!-- Written by \`npm run generate\` from adapters/probes. Do not edit. -->

# Resource types

Unwedge has a probe of its own for ${declarations.length} types, and reads the others through Cloud Control. The probes have run
against a simulated AWS, and most against moto; none has run on AWS. See also [adding a type](architecture.md#adding-a-probed-type).

To see how the types in a folder of templates are probed:

\`\`\`sh
npm run -s conformance -- coverage FOLDER
\`\`\`

## Own probes

A bulk read only proves presence. Whatever it does not show gets the single read, and only that can confirm a deletion.
A resource is reported as not checked when a property under "Needs" does not resolve, when its physical id has an
unexpected shape, or when its ARN is of another account or region.

- A policy on several roles, queues or topics, and a group of records, is gone only when all of it is. One that has lost a
  part is \`unconfirmed\`.
- A namesake passes as present where the service shows no new owner: an alarm made again over 30 days before any scan,
  which is as far back as its history goes, or a type whose Cloud Control model has no creation time.
- A bucket or SSM parameter is a namesake if it has changed since CloudFormation wrote it and lacks the stack's tags. A scan
  looks at the tags of an overwritten parameter only if it is a suspect, as it is for a deploy that would delete it.
- A security group that its stack knows by name is looked for in the default VPC. It is \`unconfirmed\` if it lacks the stack's
  tags and no scan has seen its id.
- A subscription is gone with its topic, although SNS goes on showing it for hours. A subnet's association that was made
  again by hand is another resource.
- A renamed RDS database is present. A missing one is confirmed only when every other database in the region is ruled
  out: by the resource id seen in an earlier scan, CloudFormation's tags, its creation time, or CloudTrail's record of the deletion.
- AWS itself deletes a subscription that is never confirmed, and a scheduled action after its last run. The evidence says so.
- A secret's target attachment is present as long as its secret is. It lies in the secret's value, which is never read.
- Lists show a table, function or state machine until its deletion finishes, so a scan can find it one run later.
- A type with nothing under "Recreate" comes back by a [rebuild](repair.md#recreate).

${table(['Type', 'Single read', 'Bulk read', 'Needs', 'Holds data', 'Restore', 'Recreate', 'IAM actions'], declarations.map(rowOf))}

## Cloud Control

Any other type with a usable read handler is read with \`GetResource\`. A wrongly formed identifier gives the same not-found
as a deletion, so that answer confirms only when the same identifier was read successfully before. These types are taken to
hold data. Five failures in a row stop the reads of that type alone.

The permissions are derived from the actions that each handler lists in AWS's registry, and fill ${cloudControlPolicies().length} managed policies. They
allow the handlers' reads, and deny the actions in \`core/catalog/value-reads.ts\`, which return secrets, credentials or
stored data. These resources are reported as not checked, and leave a scan complete:

- A type whose handler lists such an action, apart from \`kms:Decrypt\`, is never read. \`AWS::Glue::Database\` is one.
- Nor is a type with no known handler, or whose handler lists no read.
- A read that AWS refuses for want of a right that detection never holds, such as \`kms:Decrypt\` on your own key.

\`--properties\` reads through Cloud Control too, so it leaves out the same types. Among them are EC2 instances (user data),
GraphQL APIs (environment variables), and HTTP and WebSocket APIs, whose handler lists \`s3:GetObject\`.

## Deletion events

A CloudTrail event sets off a probe when it names the resource by its id, its ARN or its parent. A security group in a VPC or a
launch template that is deleted by name, a removed queue or topic policy, and an Elastic IP that no scan has seen are found by
the next scan. A reported deletion that still reads as present gets one more look two minutes later.

## What the reads can still show

Some calls that prove existence also return values. Unwedge keeps none of them, but whoever holds its read permissions can
make the same calls. The denials cannot cover settings in general: any \`Describe\` or \`Get\` can show a secret that was
written into a resource's configuration.

| Permission | Also shows | Needed for |
|---|---|---|
| \`cloudformation:GetTemplate\`, \`DescribeStacks\` | Templates, Outputs, and parameters without \`NoEcho\` | Every scan |
| \`lambda:GetFunction\`, \`ListFunctions\`, \`GetLayerVersion\` | A link to the code, and the environment | Functions, versions, aliases and layers |
| \`apigateway:GET\` | Stage variables, and the value of an API key whose id is known. Listing keys is denied | API Gateway's types |
| \`ecs:DescribeTaskDefinition\` | Containers' environments | Task definitions |
| \`autoscaling:DescribeLaunchConfigurations\` | User data. That of instances and launch templates is denied | Launch configurations |
| \`cloudfront:GetDistribution\`, \`ListDistributions\` | Headers sent to origins | Distributions |
| \`s3:ListBucket\` | The names of objects | Buckets and code archives |

## Not probed

${table(
  ['Cause', 'Meaning'],
  Object.entries(UNPROBEABLE_REASONS).map(([cause, meaning]) => [code(cause), meaning]),
)}
`;
  return { 'docs/resource-types.md': page };
}
