import * as z from 'zod';
import { type ErrorCode, UnwedgeError } from '../../model/errors.ts';
import { deferralSchema } from '../../model/ticket.ts';
import { nameVerdictSchema } from '../../plans/consent/review.ts';

export const PROBLEM_MEDIA_TYPE = 'application/problem+json';

const TITLES = {
  400: 'Bad Request',
  403: 'Forbidden',
  404: 'Not Found',
  409: 'Conflict',
  413: 'Content Too Large',
  422: 'Unprocessable Content',
  500: 'Internal Server Error',
  502: 'Bad Gateway',
  503: 'Service Unavailable',
} as const;
export type ProblemStatus = keyof typeof TITLES;

/** RFC 9457. */
export const problemSchema = z.object({
  title: z.string(),
  status: z.number(),
  code: z.string().describe('A stable name to branch on.'),
  detail: z.string(),
  cure: z.string().optional(),
  verdicts: z.array(nameVerdictSchema).optional().describe('For a rejected consent: a verdict per name.'),
  deferrals: z.array(deferralSchema).optional().describe('Why verbs that are each legal cannot run as asked.'),
  operationId: z.string().optional().describe('The operation that is in the way.'),
});
export type Problem = z.infer<typeof problemSchema>;

export class ApiProblem extends Error {
  readonly problem: Problem;

  constructor(status: ProblemStatus, code: string, detail: string, more: Partial<Problem> = {}) {
    super(detail);
    this.problem = { title: TITLES[status], status, code, detail, ...more };
  }
}

const STATUSES: Record<ErrorCode, ProblemStatus> = {
  BadInput: 400,
  BadTemplate: 422,
  LimitExceeded: 413,
  UnknownStack: 404,
  UnknownOperation: 404,
  StoreConflict: 409,
  LockLost: 409,
  DamagedRecord: 500,
  StoreFailure: 500,
  NoCredentials: 502,
  NoRegion: 502,
  AccessDenied: 502,
  UnknownPrincipal: 502,
  AwsFailure: 502,
  Throttled: 503,
  Unreachable: 503,
};

/** The message of an unexpected error can quote anything, so it is never sent. */
export function problemFor(error: unknown): Problem {
  if (error instanceof ApiProblem) return error.problem;
  if (error instanceof UnwedgeError) {
    return new ApiProblem(STATUSES[error.name], error.name, error.message, { cure: error.cure }).problem;
  }
  return new ApiProblem(500, 'InternalError', 'The request failed unexpectedly.').problem;
}
