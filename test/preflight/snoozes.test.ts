import { expect, it } from 'vitest';
import { preflight } from '../../core/preview/preflight/preflight.ts';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';
import { check } from './bench.ts';

const aws = useAccount();
const snooze = (more) => ({
  ignore: [{ snoozeDeletions: true, reason: 'Being retired', expires: '2999-01-01', ...more }],
});

it('warns of a snoozed deletion, while the rule lasts and fits', async () => {
  const App = { Resources: { Jobs: r.queue() } };
  await aws.deploy('App', App.Resources);
  await aws.remove('App', 'Jobs');
  expect(await check(aws, { App }, snooze())).toMatchObject({ blocks: [], warns: ['resource-deleted App/Jobs'] });
  for (const rule of [{ expires: '2020-01-01' }, { stack: 'Other' }, { snoozeDeletions: false, path: '*' }]) {
    expect((await check(aws, { App }, snooze(rule))).result).toBe('deploy-blocked');
  }
});

it('never lifts a block that protects data', async () => {
  await aws.deploy('App', { Keep: r.topic(), Token: r.secret() });
  await aws.remove('App', 'Token', { soft: true });
  const dropped = await check(aws, { App: { Resources: { Keep: r.topic() } } }, snooze());
  expect(dropped.blocks).toEqual(['removal-destroys-data App/Token']);
  expect((await preflight({ stacks: ['App'], ...snooze() }, aws.ports)).result).toBe('deploy-blocked');
});
