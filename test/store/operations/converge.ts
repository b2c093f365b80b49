import { expect } from 'vitest';
import { submitConsent } from '../../../core/plans/consent/submit.ts';
import { currentTickets, readTicket } from '../../../core/records/tickets.ts';
import { APPROVER } from '../../support/repair/driver.ts';
import { STACK } from '../../support/repair/scenarios.ts';
import { released } from '../../support/repair/templates.ts';
import { cloudFormationOf, deploy, liveResource, stackState } from '../../support/stacks.ts';
import { replay } from './replay.ts';

const forgottenIn = ({ verbs }) => Object.keys(verbs).filter((logicalId) => verbs[logicalId] === 'forget');

export async function policyOf(sandbox, logicalId) {
  const { TemplateBody } = await cloudFormationOf(sandbox).getTemplate({ StackName: STACK });
  return JSON.parse(TemplateBody).Resources[logicalId].DeletionPolicy;
}

/** The verdict of each open finding, by logical id. */
export async function verdictsOf(driver, { modified } = {}) {
  const { findings, damagedRecords } = await driver.scan(STACK, { properties: modified !== undefined });
  expect(damagedRecords).toEqual([]);
  const open = findings.filter(({ verdict }) => verdict !== 'recovered');
  return Object.fromEntries(open.map(({ logicalId, verdict }) => [logicalId, verdict]));
}

/** The user's next deploy succeeds, and leaves nothing to find. */
export async function expectConverges(sandbox, driver, story) {
  const source = released(story.template, [...forgottenIn(story), ...(story.readers ?? [])]);
  expect(await deploy(sandbox, STACK, source)).toMatchObject({ status: 'UPDATE_COMPLETE' });
  expect(await verdictsOf(driver, story)).toEqual({});
  expect((await driver.operations()).filter(({ phase }) => phase !== 'completed')).toEqual([]);
}

/** As the API and Slack do: from the stored ticket, with no scan first. */
export async function consentToStored({ ports }, { story, stackId }) {
  const { digest } = (await currentTickets(ports.store).get(stackId)).value;
  const { items } = await readTicket(digest, ports);
  const remediate = items.map(({ logicalId, consentName }) => ({ name: consentName, verb: story.verbs[logicalId] }));
  const consent = { digest, remediate, converge: story.converge ?? 'deploy', reason: story.reason, approver: APPROVER };
  return submitConsent(consent, { ...ports, isApprover: () => true });
}

/** One resume takes the recorded operation to its end, with Retain on whatever can hold data. */
export async function expectResumes(sandbox, recording, moment, options?) {
  const { story } = recording;
  const { driver, id, release } = await replay(sandbox, recording, moment, options);
  const forgotten = story.converge === 'now' ? [] : forgottenIn(story);
  if (release) sandbox.faults.after({ operation: 'DescribeStackEvents', skip: 1, times: 1 }, release);
  else if (id) expect(Object.keys(await verdictsOf(driver, story))).toEqual(expect.arrayContaining(forgotten));

  const { phase, deferral } = await driver.resume(id ?? (await consentToStored(driver, recording)).operation.id);
  expect({ phase, deferral }).toEqual({ phase: forgotten.length > 0 ? 'flip-applied' : 'completed' });
  for (const logicalId of forgotten.filter((one) => ['Table', 'Bucket', 'Key'].includes(one))) {
    expect(await policyOf(sandbox, logicalId), logicalId).toBe('Retain');
  }
  const { physicalIds } = await stackState(sandbox, STACK);
  expect(forgottenIn(story).filter((logicalId) => logicalId in physicalIds)).toEqual(forgotten);
  for (const [logicalId, verb] of Object.entries(story.verbs).filter(([, verb]) => verb !== 'forget')) {
    const { TargetKeyId: _, ...declared } = story.template.Resources[logicalId].Properties;
    const live = liveResource(sandbox, STACK, logicalId);
    expect(live.properties, logicalId).toMatchObject(verb === 'accept' ? story.modified[logicalId] : declared);
    expect(live.softDeletion, logicalId).toBeUndefined();
  }
  await expectConverges(sandbox, driver, story);
}
