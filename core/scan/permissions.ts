/** What a scan calls beside the probes and the search for backups. All of it only reads. */
export const SCAN_ACTIONS = [
  'cloudformation:BatchDescribeTypeConfigurations',
  'cloudformation:DescribeStackEvents',
  'cloudformation:DescribeStackResources',
  'cloudformation:DescribeStacks',
  'cloudformation:DescribeType',
  'cloudformation:DetectStackResourceDrift',
  'cloudformation:GetTemplate',
  'cloudformation:ListExports',
  'cloudformation:ListImports',
  'cloudformation:ListStackResources',
  'cloudformation:ListStacks',
  'cloudtrail:LookupEvents',
  'ecr:DescribeImages',
] as const;
