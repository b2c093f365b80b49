import { UnwedgeError } from '../model/errors.ts';
import { allow } from '../model/grant.ts';
import { counted, someOf } from '../model/phrases.ts';
import type { AccessAnswer, AccessSimulator } from '../model/ports/access.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import { lastChangedAt, type Stack } from '../model/stack.ts';
import { answersOn, isDenied } from '../plans/access/call-answers.ts';
import { type DeployedStack, isTracked, loadDeployed } from '../stacks/deployed.ts';
import { actionsOfCalls, callsOfAnyUpdate, callsOfRollback, handlerCalls, type OwnCall } from '../stacks/own-calls.ts';
import { ROLLBACK_FAILED } from '../stacks/status.ts';
import { type DoctorCheck, passed } from './report.ts';

const MOST_STACKS = 20;
const UPDATES = 'stack-updates';

const isStuck = ({ status }: Stack) => status === ROLLBACK_FAILED;

/** Without a service role CloudFormation acts with its caller's rights, which no published policy can foresee. */
export async function checkStacksWithoutRole(cloud: Cloud, simulator: AccessSimulator): Promise<DoctorCheck[]> {
  try {
    const stacks = (await cloud.stacks.listStacks()).filter(({ roleArn, rootId }) => !roleArn && !rootId);
    if (stacks.length === 0) return [passed(UPDATES, 'No stack lacks a service role.')];
    stacks.sort((a, b) => Number(isStuck(b)) - Number(isStuck(a)) || lastChangedAt(b).localeCompare(lastChangedAt(a)));
    const read = await Promise.all(stacks.slice(0, MOST_STACKS).map((stack) => loadDeployed(stack, cloud)));
    const names = someOf(stacks.map(({ name }) => name));
    const sample = stacks.length > read.length ? ` Only ${read.length} were read.` : '';
    const which = `No service role in ${counted(stacks.length, 'stack')} (${names}).${sample}`;
    const ask = (calls: OwnCall[]) => answersOn(oneOfEachKind(calls), cloud.place.region, simulator);
    return [
      checkOf(
        UPDATES,
        true,
        `${which} Calls that an update or a stuck rollback makes as you`,
        await ask(read.flatMap(certainCalls)),
      ),
      checkOf(
        'stack-handlers',
        false,
        'Calls that create or update their resources as you',
        await ask(read.flatMap(possibleCalls)),
      ),
    ];
  } catch (error) {
    if (!(error instanceof UnwedgeError)) throw error;
    const detail = `Cannot tell what stacks with no service role need: ${error.message}`;
    return [{ name: UPDATES, needed: true, status: 'unknown', detail, cure: error.cure }];
  }
}

const certainCalls = (deployed: DeployedStack): OwnCall[] => [
  ...callsOfAnyUpdate(deployed),
  ...(isStuck(deployed.stack) ? callsOfRollback(deployed) : []),
];

const possibleCalls = (deployed: DeployedStack): OwnCall[] =>
  deployed.resources
    .filter(isTracked)
    .flatMap((resource) => (['create', 'update'] as const).flatMap((does) => handlerCalls(deployed, resource, does)));

/** IAM answers a few questions a second, so one resource stands for its type. Each parameter is asked about. */
function oneOfEachKind(calls: OwnCall[]): OwnCall[] {
  const kindOf = ({ actions, arn }: OwnCall) => (actions.includes('ssm:GetParameters') ? arn : actions.join());
  return [...new Map(calls.filter(({ actions }) => actions.length > 0).map((call) => [kindOf(call), call])).values()];
}

function checkOf(name: string, needed: boolean, subject: string, answers: Map<OwnCall, AccessAnswer>): DoctorCheck {
  const where = (test: (answer: AccessAnswer) => boolean) =>
    actionsOfCalls([...answers].flatMap(([call, answer]) => (test(answer) ? [call] : [])));
  const denied = where(isDenied);
  const unknownActions = where((answer) => answer === 'unknown');
  if (denied.length > 0) {
    const missing = where((answer) => answer === 'not-granted');
    const barred = where((answer) => answer === 'barred');
    const cures = [
      ...(missing.length > 0 ? [`grant ${someOf(missing)}`] : []),
      ...(barred.length > 0 ? [`lift the denial of ${someOf(barred)}`] : []),
    ];
    const cure = `Give the stacks a service role, or ${cures.join(' and ')}. Until then a ticket withholds the verbs that need them.`;
    const grant = missing.length > 0 ? [allow(missing, ['*'])] : [];
    return {
      name,
      needed,
      status: 'missing',
      detail: `${subject}: ${denied.length} denied.`,
      cure,
      grant,
      unknownActions,
    };
  }
  if (unknownActions.length === 0) return { name, needed, status: 'ok', detail: `${subject}: none denied.` };
  return {
    name,
    needed,
    status: 'unknown',
    detail: `${subject}: cannot tell for ${someOf(unknownActions)}.`,
    unknownActions,
  };
}
