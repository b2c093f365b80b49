import { gzipSync } from 'node:zlib';
import middy from '@middy/core';
import type { APIGatewayProxyEventV2WithIAMAuthorizer, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import { ApiProblem, PROBLEM_MEDIA_TYPE, problemFor } from '../../core/hub/api/problem.ts';
import { parseRequest } from '../../core/hub/api/request.ts';
import { type ApiRoute, ROUTES } from '../../core/hub/api/routes.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { logger, logSafely } from './logging.ts';

type Event = APIGatewayProxyEventV2WithIAMAuthorizer;
type Reply = APIGatewayProxyStructuredResultV2;
type AnyHandler = (request: never) => Promise<{ status: number; body: unknown }>;

// Leaves the time to answer before Lambda ends the invocation.
const ANSWER_BEFORE_TIMEOUT_MS = 1000;
const PACK_ABOVE_CHARACTERS = 1_000_000;

const reply = (statusCode: number, mediaType: string, body: unknown): Reply => ({
  statusCode,
  headers: { 'content-type': mediaType, 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' },
  body: JSON.stringify(body),
});

async function serve(event: Event, handlers: Record<string, AnyHandler>): Promise<Reply> {
  // API Gateway has matched the route already. What matches none arrives as `$default`.
  const [name = '', route] =
    Object.entries<ApiRoute>(ROUTES).find(([, { method, path }]) => event.routeKey === `${method} ${path}`) ?? [];
  const handle = handlers[name];
  if (!route || !handle) throw new ApiProblem(404, 'UnknownRoute', 'There is no such route. See /openapi.json.');
  const caller = event.requestContext.authorizer?.iam?.userArn;
  if (!caller) throw new ApiProblem(403, 'NotAuthenticated', 'The request has no IAM caller.');

  const bytes = Buffer.from(event.body ?? '', event.isBase64Encoded ? 'base64' : 'utf8');
  const [key = ''] = Object.values(event.pathParameters ?? {});
  const request = { caller, key, ...parseRequest(route, event.queryStringParameters ?? {}, bytes) };
  const { status, body } = await handle(request as never);
  return packedIfLarge(reply(status, 'application/json', route.replies[status]?.parse(body)), event);
}

/** Lambda answers with 6 MB at most, which the ticket of one densely linked stack can exceed. */
function packedIfLarge(plain: Reply, { headers }: Event): Reply {
  if (!plain.body || plain.body.length < PACK_ABOVE_CHARACTERS || !/gzip/.test(headers['accept-encoding'] ?? ''))
    return plain;
  const body = gzipSync(plain.body).toString('base64');
  return { ...plain, headers: { ...plain.headers, 'content-encoding': 'gzip' }, body, isBase64Encoded: true };
}

export function httpHandler(handlers: Record<string, AnyHandler>) {
  return middy<Event, Reply>({
    timeoutEarlyInMillis: ANSWER_BEFORE_TIMEOUT_MS,
    timeoutEarlyResponse() {
      throw new UnwedgeError('Unreachable', 'The request took too long.', { cure: 'Ask about fewer stacks.' });
    },
  })
    .before(({ context }) => logger.addContext(context))
    .onError((request) => {
      const problem = problemFor(request.error);
      if (problem.status >= 500) logSafely(request.error);
      request.response = reply(problem.status, PROBLEM_MEDIA_TYPE, problem);
    })
    .handler((event) => serve(event, handlers));
}
