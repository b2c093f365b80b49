import { itsArn, type Types } from '../description.ts';

export const holdData = 'AWS::Kinesis::Stream AWS::KinesisVideo::Stream';

export const types = {
  'AWS::Kinesis::Stream': {
    arn: 'kinesis:stream/',
    idInArn: /^kinesis:stream\/([\w.-]+)$/,
    attributes: { Arn: itsArn },
    cloudControl: {
      nameProperty: 'Name',
      setLater: ['RetentionPeriodHours', 'DesiredShardLevelMetrics'],
      // Encryption starts only once the stream takes records, and its producers know the old name.
      rebuiltWith: ['StreamEncryption', 'MaxRecordSizeInKiB', 'WarmThroughputMiBps'],
    },
    safeReverts: { upwards: 'RetentionPeriodHours' },
  },
  'AWS::KinesisFirehose::DeliveryStream': {
    arn: 'firehose:deliverystream/',
    attributes: { Arn: itsArn },
    cloudControl: { nameProperty: 'DeliveryStreamName' },
  },
} satisfies Types;
