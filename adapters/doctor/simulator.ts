import { type EvaluationResult, GetRoleCommand, IAMClient, paginateSimulatePrincipalPolicy } from '@aws-sdk/client-iam';
import { SIMULATE_ACTION } from '../../core/doctor/policies.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { AccessAnswer, AccessQuestion, AccessSimulator } from '../../core/model/ports/access.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

const LARGEST_PAGE = 1000;

function answerOf(result: EvaluationResult): AccessAnswer {
  if (result.EvalDecision === 'allowed') return 'allowed';
  // A condition on something that only a real request has, such as its address, may turn the answer round.
  // When the question names a resource, IAM lists the missing keys with that resource's own result.
  const results = [result, ...(result.ResourceSpecificResults ?? [])];
  if (results.some(({ MissingContextValues }) => MissingContextValues?.length)) return 'unknown';
  const isBarred =
    result.EvalDecision === 'explicitDeny' ||
    result.OrganizationsDecisionDetail?.AllowedByOrganizations === false ||
    result.PermissionsBoundaryDecisionDetail?.AllowedByPermissionsBoundary === false;
  return isBarred ? 'barred' : 'not-granted';
}

export function awsSimulator(session: AwsSession, callerArn: string): AccessSimulator {
  const client = session.client(IAMClient);
  let principal: Promise<string | undefined> | undefined;

  async function findPrincipal(): Promise<string | undefined> {
    const [kind, RoleName] = callerArn.split(':').slice(5).join(':').split('/');
    if (kind === 'user') return callerArn;
    if (kind !== 'assumed-role') throw new UnwedgeError('AwsFailure', 'IAM simulates only users and roles.');
    // A session's ARN leaves out its role's path.
    return (await callAws('iam:GetRole', () => client.send(new GetRoleCommand({ RoleName })))).Role?.Arn;
  }

  async function evaluate({ actions, resource, context }: AccessQuestion): Promise<EvaluationResult[]> {
    principal ??= findPrincipal();
    const input = {
      PolicySourceArn: await principal,
      ActionNames: actions,
      ResourceArns: [resource],
      ContextEntries: Object.entries(context).map(([ContextKeyName, value]) => ({
        ContextKeyName,
        ContextKeyValues: [value],
        ContextKeyType: value === 'true' ? ('boolean' as const) : ('string' as const),
      })),
    };
    const results = await unlessError(SIMULATE_ACTION, ['InvalidInputException'], async () => {
      const pages: EvaluationResult[] = [];
      for await (const page of paginateSimulatePrincipalPolicy({ client, pageSize: LARGEST_PAGE }, input)) {
        pages.push(...(page.EvaluationResults ?? []));
      }
      return pages;
    });
    if (results || actions.length === 1) return results ?? [];
    // IAM refuses some actions in each other's company.
    const middle = actions.length >> 1;
    const halves = [actions.slice(0, middle), actions.slice(middle)];
    return (await Promise.all(halves.map((half) => evaluate({ actions: half, resource, context })))).flat();
  }

  return {
    simulate: async (question) =>
      new Map((await evaluate(question)).map((result) => [result.EvalActionName ?? '', answerOf(result)])),
  };
}
