import { Duration, Stack } from 'aws-cdk-lib';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { HUB_NAMES } from '../../core/hub/names.ts';
import { repairDefinition } from '../../statemachines/repair.ts';
import { acknowledge } from '../acknowledge.ts';
import type { Foundation } from './foundation.ts';
import { HubFunction } from './hub-function.ts';
import { PARTITIONS, SCANNER_WRITES } from './partitions.ts';
import { standardMachine } from './state-machine.ts';

/** The repair machine and its one function, which alone may assume a repair role, and only once repair is enabled. */
export class Repairing extends Construct {
  readonly machine: StateMachine;

  constructor(scope: Construct, id: string, foundation: Foundation, probes: IQueue) {
    super(scope, id);
    const { forensics, config } = foundation;
    const step = new HubFunction(this, 'Step', {
      foundation,
      bundle: 'repair-step',
      description: 'Takes one step of an operation',
      timeout: Duration.minutes(5),
      reads: [...PARTITIONS.fleet, 'kill-switch'],
      writes: [...SCANNER_WRITES, ...PARTITIONS.journal, 'exceptions', 'type-schemas'],
      assumes: config.repair.enabled ? 'repair' : undefined,
      starts: ['repairMachine'],
      publishes: true,
      environment: { FORENSICS_BUCKET: forensics.bucketName, PROBE_QUEUE_URL: probes.queueUrl },
    });
    step.allow(['s3:GetObject', 's3:PutObject'], [forensics.arnForObjects('*')]);
    step.allow(['s3:ListBucket'], [forensics.bucketArn]);
    if (forensics.encryptionKey) {
      // S3 asks for a data key on each PutObject and decrypts it on each GetObject, naming the object both times.
      step.allow(['kms:GenerateDataKey', 'kms:Decrypt'], [forensics.encryptionKey.keyArn], {
        StringEquals: { 'kms:ViaService': `s3.${Stack.of(this).region}.amazonaws.com` },
        StringLike: { 'kms:EncryptionContext:aws:s3:arn': forensics.arnForObjects('*') },
      });
    }
    step.allow(['sqs:SendMessage'], [probes.queueArn]);
    acknowledge(step, 'IAM5', "Each operation's forensics are kept under its own id.");

    // An execution hands over to a new one long before this.
    this.machine = standardMachine(
      this,
      HUB_NAMES.repairMachine,
      repairDefinition(this, step.lambda),
      Duration.days(7),
    );
  }
}
