import { ID_AS_ARN, itsArn, LAST_SEGMENT, type Types } from '../description.ts';
import { allowIn } from '../grants.ts';

export const holdNoData = 'AWS::ECS::(Cluster|ClusterCapacityProviderAssociations|Service|TaskDefinition)';

export const types = {
  'AWS::ECS::Cluster': {
    arn: 'ecs:cluster/',
    attributes: { Arn: itsArn },
    cloudControl: {
      nameProperty: 'ClusterName',
      rebuiltWith: ['Configuration', 'ServiceConnectDefaults'],
      grants: ({ arn }) => [allowIn('ecs', 'CreateCluster DescribeClusters TagResource', arn)],
    },
  },
  'AWS::ECS::Service': { attributes: { ServiceArn: ID_AS_ARN, Name: LAST_SEGMENT } },
  'AWS::ECS::TaskDefinition': { attributes: { TaskDefinitionArn: ID_AS_ARN } },
} satisfies Types;
