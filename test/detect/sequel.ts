import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { IAM } from '@aws-sdk/client-iam';
import { KMS } from '@aws-sdk/client-kms';
import { S3 } from '@aws-sdk/client-s3';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { SSM } from '@aws-sdk/client-ssm';
import { split } from 'shlex';
import { expect } from 'vitest';
import { isDrift } from '../../core/model/verdict.ts';
import { driverOn } from '../support/repair/driver.ts';
import { verdictsOf } from './account.ts';
import * as r from './resources.ts';

const CLIENTS = {
  cloudformation: CloudFormation,
  dynamodb: DynamoDB,
  iam: IAM,
  kms: KMS,
  s3api: S3,
  secretsmanager: SecretsManager,
  ssm: SSM,
};

const camelCase = (words) => words.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());

function inputOf(words, placeholders) {
  const filled = words.flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : word));
  const input = {};
  for (let index = 0; index < filled.length; index += 2) {
    const [flag, value] = filled.slice(index);
    input[camelCase(flag.slice(1))] = placeholders[value] ?? (flag === '--retain-resources' ? [value] : value);
  }
  return input;
}

/** What a person does after the verdict. */
export function sequelIn(aws) {
  const repair = (request) => driverOn(aws.ports).repair(undefined, request);
  const sequel = {
    /** Consents to this verb for everything on the tickets. */
    async consent(verb) {
      // SQS holds a deleted queue's name for a minute.
      aws.pass(61);
      const { tickets } = await aws.scan();
      const remediate = tickets.flatMap(({ items }) => items).map(({ consentName }) => ({ name: consentName, verb }));
      const report = await repair({ remediate, digests: tickets.map(({ digest }) => digest) });
      expect(report.result, JSON.stringify(report.deferrals)).toBe('drift-repair-applied');
    },

    /** The cures of what `unwedge repair` defers. */
    deferred: async () => (await repair()).deferrals.flatMap(({ cure }) => cure),

    /** Sends the `aws` command with this action, as the cure prints it. `placeholders` replace whole values. */
    async run(cure, action, placeholders = {}) {
      const commands = [cure].flat().flatMap((text) => text.match(/(?<=`|\$ |: )aws [^`]+/g) ?? []);
      const words = commands.map(split).find((command) => command[2] === action);
      expect(words, `${action} in: ${cure}`).toBeDefined();
      const { Region, ...input } = inputOf(words.slice(3), placeholders);
      expect(Region).toBe(aws.region.name);
      const output = await aws.client(CLIENTS[words[1]])[camelCase(action)](input);
      await aws.sandbox.settle();
      return output;
    },

    async expectNoDrift(stacks) {
      const { findings } = await aws.scan({ stacks });
      expect(verdictsOf(findings.filter(({ verdict }) => isDrift(verdict) || verdict === 'unconfirmed'))).toEqual([]);
    },

    /** Deploys the stack's last template, failed or not, with an addition, and with whatever `edit` does to it. */
    async expectDeploy(name, edit = (Resources) => Resources) {
      const { Resources, sections } = aws.lastTemplate(name);
      const deployed = await aws.deploy(name, { ...edit(Resources), Addition: r.topic() }, { sections });
      expect([deployed.status, deployed.failures]).toEqual([expect.stringMatching(/^(CREATE|UPDATE)_COMPLETE$/), []]);
      await sequel.expectNoDrift([name]);
      return deployed;
    },

    async recreateAndDeploy(name) {
      await sequel.consent('recreate');
      return sequel.expectDeploy(name);
    },

    /** Has CloudFormation make a resource anew, by giving it another logical id. */
    async renameAndDeploy(name, logicalId) {
      const rename = (Resources) => JSON.stringify(Resources).replaceAll(`"${logicalId}"`, `"${logicalId}2"`);
      return sequel.expectDeploy(name, (Resources) => JSON.parse(rename(Resources)));
    },

    async expectDeleted(name) {
      await expect(aws.client(CloudFormation).describeStacks({ StackName: name })).rejects.toThrow('does not exist');
    },
  };
  return sequel;
}
