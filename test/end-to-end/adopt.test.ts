import { expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { deployService } from '../support/service.ts';
import { deleteOutOfBand, deploy, liveResource } from '../support/stacks.ts';

it("tickets a namesake after an event, and adopts it, within the functions' own rights", async () => {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  const service = await deployService(sandbox);
  const Logs = { Type: 'AWS::Logs::LogGroup', Properties: { RetentionInDays: 30 } };
  await deploy(sandbox, 'App', { Resources: { Logs } });
  await sandbox.settle();
  sandbox.world.clock.advance(5_000);
  const { type, physicalId, properties, attributes } = liveResource(sandbox, 'App', 'Logs');
  const release = sandbox.runtime.hold();
  await deleteOutOfBand(sandbox, 'App', 'Logs');
  sandbox.world.region().resources.add({ type, physicalId, properties, attributes });
  release();
  await sandbox.settle();

  const [ticket] = await service.list('/tickets?stack=App');
  expect(ticket?.items).toMatchObject([{ verdict: 'replaced' }]);
  await service.consent(ticket, 'adopt');
  await sandbox.settle();
  expect(await service.list('/operations')).toMatchObject([{ phase: 'completed' }]);
});
