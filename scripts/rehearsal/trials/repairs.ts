import { KMS, paginateListKeys } from '@aws-sdk/client-kms';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { SQS } from '@aws-sdk/client-sqs';
import { own } from '../../../core/model/values.ts';
import { parseTemplate } from '../../../core/template/parse.ts';
import { WAITING_DAYS } from '../deletions.ts';
import { poll } from '../poll.ts';
import { proveRepair } from '../prove-repair.ts';
import { ABSENCE, failedFor, functionResources, isRefused, parameter, storedValue } from '../resources.ts';
import { Inconclusive, type Trial } from '../trial.ts';

const DAY_MS = 86_400_000;

export const forget: Trial = {
  name: 'forget a deleted queue that a parameter still reads',
  isRepair: true,
  observes: ['deletionsLinger'],
  async run(bench) {
    const { lab, observe } = bench;
    const Reader = parameter({ 'Fn::GetAtt': ['Queue', 'Arn'] });
    const stack = await lab.create('forget', { Resources: { Reader, Queue: { Type: 'AWS::SQS::Queue' } } });
    const readValue = () => storedValue(stack, 'Reader');
    const queueArn = await readValue();
    const QueueUrl = await stack.sabotage('Queue');
    await observe('deletionsLinger', async () => {
      const read = lab.session.client(SQS).getQueueAttributes({ QueueUrl, AttributeNames: ['QueueArn'] });
      return !(await isRefused(read, /^QueueDoesNotExist/));
    });
    async function check() {
      const { TemplateBody = '' } = await lab.cloudFormation.getTemplate({ StackName: stack.name });
      const { Queue, Reader: pinned } = parseTemplate(TemplateBody).Resources;
      if (Queue || own(pinned?.Properties, 'Value') !== queueArn) {
        throw new Inconclusive("The template does not hold the queue's last ARN in place of the queue.");
      }
      if ((await readValue()) !== queueArn) throw new Inconclusive("The pin changed its reader's value.");
    }
    const template = { Resources: { Reader: parameter(queueArn) } };
    await proveRepair(bench, { stack, verb: 'forget', physicalIds: [QueueUrl], template, check });
  },
};

export const restore: Trial = {
  name: 'restore a key and a secret that await deletion',
  isRepair: true,
  observes: ['listKeysHidesPendingKeys', 'secretDeletedDateIsDeadline'],
  async run(bench) {
    const { lab, observe } = bench;
    const template = {
      Resources: {
        Key: { Type: 'AWS::KMS::Key', Properties: { PendingWindowInDays: WAITING_DAYS } },
        Secret: { Type: 'AWS::SecretsManager::Secret', Properties: { GenerateSecretString: {} } },
      },
    };
    const stack = await lab.create('restore', template);
    const keyId = await stack.sabotage('Key');
    const SecretId = await stack.sabotage('Secret');
    await observe('secretDeletedDateIsDeadline', async () => {
      const read = async () => (await lab.session.client(SecretsManager).describeSecret({ SecretId })).DeletedDate;
      return (await poll(lab.clock, "the secret's DeletedDate", read)).getTime() > lab.clock.now() + DAY_MS;
    });
    await observe('listKeysHidesPendingKeys', async () => {
      for await (const { Keys = [] } of paginateListKeys({ client: lab.session.client(KMS) }, {})) {
        if (Keys.some(({ KeyId }) => KeyId === keyId)) return false;
      }
      return true;
    });
    await proveRepair(bench, { stack, verb: 'restore', physicalIds: [keyId, SecretId], template });
  },
};

const functionTemplate = (Description: string) => ({ Resources: functionResources({ Description }) });

export const recreate: Trial = {
  name: 'recreate a deleted function that has failed a deploy',
  isRepair: true,
  observes: ['rollbackRetriesFunction'],
  async run(bench) {
    const stack = await bench.lab.create('recreate', functionTemplate('first'));
    const name = await stack.sabotage('Function');
    const template = functionTemplate('second');
    const deploy = await stack.update(template);
    await bench.observe('rollbackRetriesFunction', () => {
      if (!failedFor(ABSENCE, deploy)) throw new Inconclusive('The update of a deleted function succeeded.');
      return deploy.status === 'UPDATE_ROLLBACK_FAILED';
    });
    await proveRepair(bench, { stack, verb: 'recreate', physicalIds: [name], template });
  },
};
