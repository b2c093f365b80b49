import { SetQueueAttributesCommand, SQSClient } from '@aws-sdk/client-sqs';
import { departedPlaces } from '../../../core/hub/enrolment/departed-places.ts';
import { acceptDifferences } from '../../../core/properties/ignore/exceptions.ts';
import { scan } from '../../../core/scan/scan.ts';
import * as r from '../../detect/resources.ts';
import { ticketFor } from '../../service/user-stacks.ts';
import { ANA, choosing } from '../../slack/workspace.ts';
import { deployService } from '../../support/service.ts';
import { liveResource } from '../../support/stacks.ts';

async function askTwoApprovers(chat) {
  const { aws } = chat;
  chat.ports.slack.twoApprovers = true;
  await aws.deploy('Vault', { Key: r.key(), Alerts: r.topic() });
  await aws.remove('Vault', 'Key', { soft: true });
  await chat.scanAndTell();
  const ana = chat.person(ANA);
  await ana.submit(await ana.press(chat.slack.messages[0]), choosing('restore'));
}

/** Large enough for DynamoDB's packed encoding. */
async function summariseFirstScan(chat) {
  const { aws } = chat;
  const topics = Array.from({ length: 120 }, (_, index) => [`Topic${index}`, r.topic()]);
  await aws.deploy('Large', Object.fromEntries(topics));
  await aws.remove('Large', 'Topic0');
  await chat.scanAndTell({ firstScan: true });
  await aws.deleteStack('Large');
}

async function acceptChange({ aws }) {
  const { ids } = await aws.deploy('Tuned', { Jobs: r.queue({ VisibilityTimeout: 30 }) });
  const change = { QueueUrl: ids.Jobs, Attributes: { VisibilityTimeout: '90' } };
  await aws.client(SQSClient).send(new SetQueueAttributesCommand(change));
  const [finding] = (await aws.scan({ stacks: ['Tuned'], properties: true })).findings;
  const terms = { approver: aws.ports.callerArn, reason: 'Slow consumers', expiresAt: new Date().toISOString() };
  await acceptDifferences(finding, finding.differences, terms, aws.ports.store);
}

async function learnRewrite({ aws }) {
  await aws.deploy('Fresh', {
    Reports: { Type: 'AWS::Athena::WorkGroup', Properties: { Name: 'a', Description: 'Reports' } },
  });
  liveResource(aws.sandbox, 'Fresh', 'Reports').properties.Description = '[managed] Reports';
  await scan(
    { stacks: ['Fresh'], properties: true },
    { ...aws.ports, clock: { ...aws.ports.clock, now: () => +aws.sandbox.world.clock.now() } },
  );
}

async function hideTwoChanges({ aws }) {
  const topic = { Type: 'AWS::SNS::Topic', Properties: { KmsMasterKeyId: 'one' } };
  await aws.deploy('Keyed', { First: topic, Second: topic });
  for (const id of ['First', 'Second']) liveResource(aws.sandbox, 'Keyed', id).properties.KmsMasterKeyId = 'two';
  await aws.scan({ stacks: ['Keyed'], properties: true });
}

const leaveFleet = ({ aws }) => departedPlaces(aws.ports.store).put('222222222222/eu-west-1', {});

export async function inProcessStories(chat) {
  for (const story of [askTwoApprovers, summariseFirstScan, acceptChange, learnRewrite, hideTwoChanges, leaveFleet])
    await story(chat);
}

export async function serviceStory(sandbox) {
  const service = await deployService(sandbox);
  await service.scan();
  for (const [name, verb, converge] of [
    ['Forgotten', 'forget', 'deploy'],
    ['Removed', 'forget', 'now'],
    ['Recreated', 'recreate', 'deploy'],
  ]) {
    await service.consent(await ticketFor(sandbox, service, name), verb, { converge });
    await sandbox.settle();
  }
  await service.request('PUT', '/kill-switch', { engaged: true });
}
