import { itsArn, type Types } from '../description.ts';

export const holdData = 'AWS::Kinesis::Stream AWS::KinesisVideo::Stream';

export const types = {
  'AWS::Kinesis::Stream': {
    arn: 'kinesis:stream/',
    idInArn: /^kinesis:stream\/([\w.-]+)$/,
    attributes: { Arn: itsArn },
    safeReverts: { upwards: 'RetentionPeriodHours' },
  },
  'AWS::KinesisFirehose::DeliveryStream': { arn: 'firehose:deliverystream/', attributes: { Arn: itsArn } },
} satisfies Types;
