import pMap from 'p-map';
import { configSchema } from '../../core/hub/config/schema.ts';
import type { Fleet } from '../aws/server.ts';
import { listableTemplate } from '../fleets/listable.ts';
import { type Settings, timed } from '../model.ts';
import { newHome } from '../scratch.ts';
import { scanTwice, timePeer, withAws, withUnwedge } from '../stage.ts';
import { verifyScan } from '../verify.ts';

function scanFleet(fleet: Omit<Fleet, 'seed'>, { seed, speed }: Settings) {
  return withAws(async (aws) => {
    const seeded = await aws.seedFleet({ ...fleet, seed });
    await aws.startModel(speed);
    return scanTwice(aws, seeded, { speed });
  });
}

export const listable = (settings: Settings) => scanFleet({ templates: [listableTemplate(25)], stacks: 200 }, settings);

export async function tenfold(settings: Settings) {
  const templates = [listableTemplate(50)];
  const usual = await scanFleet({ templates, stacks: 200 }, settings);
  const large = await scanFleet({ templates, stacks: 2000 }, settings);
  const ratioOf = (scan: 'first' | 'rescan') => large[scan].seconds / usual[scan].seconds;
  return { usual, large, ratios: { first: ratioOf('first'), rescan: ratioOf('rescan') } };
}

export async function cdk({ seed, speed }: Settings) {
  const { cdkTemplate } = await import('../fleets/cdk.ts');
  const templates = [cdkTemplate(20)];
  return withAws(async (aws) => {
    const fleet = await aws.seedFleet({ templates, stacks: 20, seed });
    await aws.startModel(speed);
    const [unwedge, A] = await Promise.all([scanTwice(aws, fleet, { speed }), timePeer('A', aws, fleet, 4, speed)]);
    return { ...unwedge, seconds: { A }, firstVsA: A / unwedge.first.seconds, rescanVsA: A / unwedge.rescan.seconds };
  });
}

/** One stack of 16 resources, the only one in its account, behind 20,000 resources of the same types. */
export function crowded({ seed, speed }: Settings) {
  return withAws(async (aws) => {
    await aws.seedCrowd(listableTemplate(400), 50);
    const fleet = await aws.seedFleet({ templates: [listableTemplate(16)], stacks: 1, seed, deletedOneIn: 16 });
    await aws.startModel(speed);
    const callsOf = async (singly: boolean) => (await scanTwice(aws, fleet, { speed, singly })).first.calls;
    return { calls: await callsOf(false), callsReadingSingly: await callsOf(true) };
  });
}

/**
 * As many accounts at once as the service takes by default. It has a worker for each. Here they share one process, so
 * time runs slower, or that process's CPU would set the pace.
 */
export function accounts({ seed, speed: given }: Settings) {
  const speed = given / 4;
  const { concurrency } = configSchema.parse({});
  const ids = Array.from({ length: 21 }, (_, index) => String(200_000_000_000 + index));
  return withAws(async (aws) => {
    const seedAccount = async (account: string) => ({
      connection: await aws.connection(account),
      fleet: await aws.seedFleet({ templates: [listableTemplate(8)], stacks: 50, seed, account }),
    });
    const members = await pMap(ids, seedAccount, { concurrency: 1 });
    await aws.startModel(speed);
    const timeOf = (some: typeof members) =>
      withUnwedge(async (unwedge) => {
        const scanOne = async ({ connection, fleet }: (typeof members)[number]) =>
          verifyScan(fleet, await unwedge.scanOnce(connection, newHome(), { speed }));
        await unwedge.loaded();
        return (await timed(speed, () => pMap(some, scanOne, { concurrency }))).seconds;
      });
    const [one, twenty] = [await timeOf(members.slice(0, 1)), await timeOf(members.slice(1))];
    return { concurrency, seconds: { one, twenty }, ratio: twenty / one };
  });
}
