import { itsArn, type Types } from '../description.ts';
import { allowIn } from '../grants.ts';

export const holdNoData = 'AWS::CloudWatch::(Alarm|CompositeAlarm|Dashboard|MetricStream)';

export const types = {
  'AWS::CloudWatch::Alarm': {
    arn: 'cloudwatch:alarm:',
    attributes: { Arn: itsArn },
    cloudControl: {
      nameProperty: 'AlarmName',
      grants: ({ arn }) => [
        allowIn('cloudwatch', 'ListTagsForResource PutMetricAlarm TagResource', arn),
        allowIn('cloudwatch', 'DescribeAlarms', '*'),
      ],
    },
    revertGrants: ({ arn }) => [allowIn('cloudwatch', 'PutMetricAlarm TagResource UntagResource', arn)],
  },
  'AWS::CloudWatch::CompositeAlarm': { cloudControl: { nameProperty: 'AlarmName' } },
} satisfies Types;
