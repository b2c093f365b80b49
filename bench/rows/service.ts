import assert from 'node:assert/strict';
import { type Call, openApi } from '../../adapters/api/client.ts';
import { ROUTES, type RouteName } from '../../core/hub/api/routes.ts';
import { FIRST_STACK } from '../fleets/copies.ts';
import { listableTemplate, withQueuesChanged } from '../fleets/listable.ts';
import { atEachSize, DELETED_ONE_IN, STORED_STACKS } from '../fleets/sizes.ts';
import { type Settings, timed } from '../model.ts';
import { withAws } from '../stage.ts';

/** Through the deployed rule, queue and functions, which start cold, on a stack of 100 that was never scanned. */
export function event({ seed }: Settings) {
  const template = listableTemplate(100);
  return withAws(async (aws) => {
    await aws.seedFleet({ templates: [template], stacks: 1, seed, deletedOneIn: Number.POSITIVE_INFINITY });
    await aws.installService();
    await aws.startModel(1);
    const changed = template.replace('"VisibilityTimeout": 60', '"VisibilityTimeout": 90');
    const seconds = await aws.secondsFromFailureToTicket('Queue3', changed);
    const { calls, byOperation } = await aws.takeUsage();
    return { seconds, calls, byOperation };
  });
}

/** Each route of the deployed API, once its function is warm. */
export function api({ seed }: Settings) {
  return atEachSize(({ template }) =>
    withAws(async (aws) => {
      await aws.seedFleet({ templates: [template], stacks: 1, seed, deletedOneIn: DELETED_ONE_IN });
      const client = await openApi((await aws.installService()).url, await aws.connection());
      const scan = await client('startScan', { body: { stacks: [FIRST_STACK] } });
      await client('setKillSwitch', { body: { engaged: false } });
      await client('preflight', { body: { stacks: ['new-stack'], template } });
      await aws.settle();
      await aws.multiplyStoredRecords(STORED_STACKS);
      await aws.startModel(1);

      const costs: Record<string, object> = {};
      async function time<Name extends RouteName>(name: Name, call?: Call, label: string = name) {
        const { result, seconds } = await timed(1, () => client(name, call));
        const { calls, byOperation } = await aws.takeUsage();
        costs[label] = { seconds, calls, byOperation };
        return result;
      }
      const ofLastStack = { query: { stack: `stack-${STORED_STACKS - 1}` } };
      const { next: cursor } = await time('listFindings');
      await time('listFindings', { query: { cursor, limit: 500 } }, 'listFindings?cursor&limit=500');
      await time('listFindings', ofLastStack, 'listFindings?stack');
      await time('listTickets', ofLastStack, 'listTickets?stack');
      const [ticket] = (await time('listTickets')).items;
      assert(ticket?.stackName === FIRST_STACK);
      await time('getTicket', { key: ticket.digest });
      await time('getScan', { key: scan.id });
      await time('listScanReports', { key: scan.id });
      for (const name of ['listCoverage', 'getKillSwitch', 'getOpenApi'] as const) await time(name);
      await time('preflight', { body: { stacks: [FIRST_STACK], template } });
      await time('diff', { body: { stack: FIRST_STACK, template: withQueuesChanged(template) } });

      // The operation stays where it is, so that it can be resumed and abandoned.
      await aws.holdDeliveries();
      const remediate = ticket.items.map(({ consentName }) => ({ name: consentName, verb: 'recreate' }));
      const operation = await time('consent', { key: ticket.digest, body: { remediate } });
      assert('phase' in operation);
      await time('listOperations');
      for (const name of ['getOperation', 'resumeOperation', 'abandonOperation'] as const) {
        await time(name, { key: operation.id });
      }
      await time('setKillSwitch', { body: { engaged: true } });
      await time('startScan', { body: {} });
      assert.deepEqual(
        Object.keys(ROUTES).filter((name) => !(name in costs)),
        [],
      );
      return costs;
    }),
  );
}
