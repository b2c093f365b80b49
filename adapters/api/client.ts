import { setTimeout as sleep } from 'node:timers/promises';
import { AwsV4Signer } from 'aws4fetch';
import type * as z from 'zod';
import { ApiProblem, type ProblemStatus, problemSchema } from '../../core/hub/api/problem.ts';
import { type ApiRoute, ROUTES, type RouteName } from '../../core/hub/api/routes.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { callAws } from '../aws/errors.ts';
import { resolveConnection } from '../aws/identity.ts';
import type { Connection } from '../aws/session.ts';

type Replies<Name extends RouteName> = (typeof ROUTES)[Name]['replies'];
export type Reply<Name extends RouteName> = z.output<Replies<Name>[keyof Replies<Name>]>;

export interface Call {
  /** The value of the path's one parameter. */
  key?: string;
  query?: Record<string, string | number | undefined>;
  body?: unknown;
}

/** Rejects with an `ApiProblem` when the service refuses. */
export type ApiClient = <Name extends RouteName>(name: Name, call?: Call) => Promise<Reply<Name>>;

interface Answer {
  status: number;
  reply: unknown;
}

// API Gateway itself gives up after 30 seconds.
const TIMEOUT_MS = 35_000;
const RETRY_WAITS_MS = [200, 1000, 3000];
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function baseOf(url: string): URL {
  const base = URL.parse(url);
  // A signed request carries the session token, which must not cross a network in the clear.
  if (base?.protocol === 'https:' || (base?.protocol === 'http:' && LOOPBACK.test(base.hostname))) return base;
  throw new UnwedgeError('BadInput', `--api needs an https URL, not "${url}".`);
}

export async function openApi(url: string, given: Connection): Promise<ApiClient> {
  const base = baseOf(url);
  const hubRegion = /\.execute-api\.([\w-]+)\.amazonaws\./.exec(base.hostname)?.[1];
  const { region, credentials } = await resolveConnection({ ...given, region: hubRegion ?? given.region });

  const timeoutMs = given.requestTimeoutMs ?? TIMEOUT_MS;

  /** Gives no answer if none came whole and in time. */
  async function exchange({ method }: ApiRoute, target: URL, body: unknown): Promise<Answer | undefined> {
    const signed = await new AwsV4Signer({
      ...(await callAws('sts:GetCallerIdentity', credentials)),
      service: 'execute-api',
      region,
      method,
      url: target.href,
      headers: { 'content-type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
    }).sign();
    return fetch(signed.url, { ...signed, redirect: 'error', signal: AbortSignal.timeout(timeoutMs) })
      .then(async (response) => ({ status: response.status, reply: jsonIn(await response.text()) }))
      .catch(() => undefined);
  }

  return async <Name extends RouteName>(name: Name, { key = '', query = {}, body }: Call = {}) => {
    const route: ApiRoute = ROUTES[name];
    const target = new URL(
      base.pathname.replace(/\/$/, '') + route.path.replace(/\{\w+\}/, encodeURIComponent(key)),
      base,
    );
    for (const [field, value] of Object.entries(query)) {
      if (value !== undefined) target.searchParams.set(field, String(value));
    }
    let answer = await exchange(route, target, body);
    let isRepeat = false;
    for (const wait of RETRY_WAITS_MS) {
      if (answer && !isGatewayBusy(answer)) break;
      await sleep(wait);
      isRepeat ||= answer?.status !== 429;
      answer = await exchange(route, target, body);
    }
    const parsed = answer && route.replies[answer.status]?.safeParse(answer.reply);
    if (parsed?.success) return parsed.data as Reply<Name>;
    // A repeated command may be refused just because the first was carried out.
    if (route.servedBy === 'consent' && (!answer || (isRepeat && answer.status === 409))) {
      throw new UnwedgeError('Unreachable', `${base.origin} gave no answer, and may have carried the request out.`, {
        cure: 'See `unwedge operations` before you try again.',
      });
    }
    if (answer) throw refusal(route, answer);
    throw new UnwedgeError('Unreachable', `${base.origin} gave no answer.`, { cure: 'Check --api and the network.' });
  };
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** API Gateway's own answer, as when it or Lambda throttles. */
const isGatewayBusy = ({ status, reply }: Answer): boolean =>
  (status === 429 || status >= 500) && !problemSchema.safeParse(reply).success;

function refusal({ method, path }: ApiRoute, { status, reply }: Answer): Error {
  const problem = problemSchema.safeParse(reply).data;
  if (problem) return new ApiProblem(problem.status as ProblemStatus, problem.code, problem.detail, problem);
  if (status === 403) {
    return new UnwedgeError('AccessDenied', `API Gateway refused ${method} ${path}.`, {
      cure: "Use a role in the hub's account that has execute-api:Invoke on the API.",
    });
  }
  return new UnwedgeError(
    status === 429 ? 'Throttled' : 'AwsFailure',
    `${method} ${path} gave an unexpected ${status} reply.`,
    {
      cure: 'Check that --api names an Unwedge API of this version, then try again.',
    },
  );
}
