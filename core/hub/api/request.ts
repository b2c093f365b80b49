import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { ApiProblem } from './problem.ts';
import type { ApiRoute } from './routes.ts';

const MAX_ISSUES_SHOWN = 5;
const MAX_DETAIL_LENGTH = 1000;

function check(schema: z.ZodType, value: unknown, part: 'body' | 'query'): unknown {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues
    .slice(0, MAX_ISSUES_SHOWN)
    .map(({ path, message }) => `${toDotPath([part, ...path])}: ${message}`);
  throw new ApiProblem(400, 'BadInput', issues.join('; ').slice(0, MAX_DETAIL_LENGTH));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new ApiProblem(400, 'BadInput', 'The body is not JSON.');
  }
}

/** An empty body counts as `{}`. */
export function parseRequest(route: ApiRoute, query: object, body: Uint8Array): { query: unknown; body: unknown } {
  const limit = route.maxBodyBytes ?? 1024;
  if (body.length > limit) throw new ApiProblem(413, 'LimitExceeded', `The body may have at most ${limit} bytes.`);
  const empty = z.strictObject({});
  return {
    query: check(route.query ?? empty, query, 'query'),
    body: check(route.body ?? empty, parseJson(new TextDecoder().decode(body) || '{}'), 'body'),
  };
}
