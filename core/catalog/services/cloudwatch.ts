import { itsArn, type Types } from '../description.ts';
import { allowIn } from '../grants.ts';

export const holdNoData = 'AWS::CloudWatch::(Alarm|CompositeAlarm|Dashboard|MetricStream)';

export const types = {
  'AWS::CloudWatch::Alarm': {
    arn: 'cloudwatch:alarm:',
    attributes: { Arn: itsArn },
    revertGrants: ({ arn }) => [allowIn('cloudwatch', 'PutMetricAlarm TagResource UntagResource', arn)],
  },
} satisfies Types;
