import { openAccount, STACK } from './account.ts';
import { aftermath } from './aftermath.ts';
import { APPROVER, submit } from './consents.ts';
import { diceOf } from './dice.ts';
import { memoryDisk, startProcess } from './machine.ts';
import { injectFault } from './mishaps.ts';
import { isOpen, watch } from './oracle.ts';
import { repair } from './repair.ts';

const MINUTE = 60_000;

/** One case from the first deploy to the user's next. Gives the promises broken, and labels for what the case reached. */
export async function runCase(plan, { sandbox, product, lines }) {
  sandbox.reset({ switches: plan.switches, pageSizes: plan.pageSizes });
  const account = await openAccount(sandbox, plan);
  const oracle = watch(sandbox, account);
  const story = tell({ plan, sandbox, product, lines, account, oracle });
  await breakStack(story);
  const ticket = await firstScans(story);
  if (ticket && (await repair(story, ticket))) await aftermath(story);
  await sandbox.settle();
  oracle.checkWorld();
  const reached = [
    ...story.reached,
    ...story.struck.map((kind) => `mishap: ${kind}`),
    ...account.deeds.filter(({ kind }) => kind === 'come back').map(({ phase }) => `came back: ${phase ?? 'before'}`),
    ...[...oracle.windows].map((kind) => `in a window: ${kind}`),
  ];
  return { broken: oracle.broken, reached: [...new Set(reached)] };
}

/** The ways to run the product within one case. */
function tell(setting) {
  const { plan, sandbox, product, lines, oracle } = setting;
  const dice = diceOf(`${plan.seed} running`);
  const disk = memoryDisk(oracle.onPut);

  /** `role` tells the oracle what the process may do. An error of the product's own is a result like any other. */
  async function run(role, work, { rival, onStep, on = disk } = {}) {
    const line = lines[Number(Boolean(rival))];
    const process = startProcess({ sandbox, product, line, disk: on, dice, onStep, onCall: oracle.onCall });
    const result = await Object.assign(process, role)
      .run(work)
      .catch((error) => {
        if (!(error instanceof product.UnwedgeError)) throw error;
        return { error: error.name, message: error.message, cure: error.cure };
      });
    oracle.checkText('a report', JSON.stringify(result));
    return result;
  }

  const repairByCli = ({ digest, approve, ...consent }, ports) => {
    const given = approve
      ? { remediate: [], digests: [], approvals: [digest.slice(0, 12)] }
      : { digests: digest ? [digest] : [] };
    return product.repairStacks({ ...consent, ...given, stacks: [STACK] }, ports);
  };

  const story = {
    ...setting,
    dice,
    disk,
    run,
    repairByCli,
    reached: [],
    struck: [],
    cures: [],
    operations: () => disk.valuesOf('operations'),
    hasLock: () => disk.valuesOf('locks').length > 0,
    give: (consent, ports, door = plan.door) =>
      door === 'cli' ? repairByCli(consent, ports) : submit(product, consent, ports),
    resume: (operationId, options) =>
      run({ consent: story.consent }, (ports) => product.resume({ operationId, by: APPROVER }, ports), options),

    async scan(fault) {
      const lift = fault && injectFault(sandbox, fault, { when: ({ service }) => service !== 'cloudformation' });
      const report = await run({ isLooking: true }, (ports) => product.scan({ stacks: [STACK] }, ports));
      lift?.();
      if (!report.error) oracle.checkScan(report, Boolean(fault));
      if (!report.error && story.consent) oracle.checkFindings('a scan', report.findings, story.consent.verbs);
      return report;
    },

    /** While the operation is open, someone consents to the same ticket in another way. */
    async rivalConsent() {
      if (!story.operations().some(isOpen)) return;
      const other = { ...story.consent, converge: story.consent.converge === 'now' ? 'deploy' : 'now' };
      await run({}, (ports) => submit(product, other, ports, { drive: false }), { rival: true });
    },
  };
  return story;
}

async function breakStack({ plan, account, sandbox }) {
  for (const logicalId of plan.deleted) account.delete(logicalId, plan.soft.includes(logicalId));
  if (plan.failedDeploy) {
    const next = structuredClone(plan.template);
    const [logicalId] = plan.deleted.toSorted((id) => (id === 'Function' ? -1 : 1));
    next.Resources[logicalId].Properties.Tags = [{ Key: 'changed', Value: 'yes' }];
    await account.release(next);
    await sandbox.settle();
  }
  if (plan.valueMoves) account.moveValue();
  sandbox.world.clock.advance(5 * MINUTE);
  if (plan.namesakes) for (const logicalId of plan.deleted) account.comeBack(logicalId);
}

async function firstScans(story) {
  const { plan, reached } = story;
  if (plan.scanFault) {
    await story.scan(plan.scanFault);
    reached.push('scan: under a fault');
  }
  const { tickets, deferrals, message } = await story.scan();
  if (message) throw new Error(message);
  if (tickets.length === 0) reached.push(`no ticket: ${deferrals[0]?.reason}`);
  return tickets[0];
}
