import type * as z from 'zod';
import type { ROUTES, RouteName } from './routes.ts';

type Parsed<Definition, Part extends string> =
  Definition extends Record<Part, z.ZodType> ? z.output<Definition[Part]> : undefined;

type RepliesOf<Name extends RouteName> = (typeof ROUTES)[Name]['replies'];

export interface ApiRequest<Name extends RouteName> {
  /** The caller's ARN, as IAM authenticated it. */
  caller: string;
  /** The value of the path's one parameter, if it has one. */
  key: string;
  query: Parsed<(typeof ROUTES)[Name], 'query'>;
  body: Parsed<(typeof ROUTES)[Name], 'body'>;
}

export type ApiReply<Name extends RouteName> = {
  [Status in keyof RepliesOf<Name>]: { status: Status; body: z.input<RepliesOf<Name>[Status]> };
}[keyof RepliesOf<Name>];

/** A handler for every route that one function serves. */
export type Handlers<Served> = {
  [Name in RouteName as (typeof ROUTES)[Name]['servedBy'] extends Served ? Name : never]: (
    request: ApiRequest<Name>,
  ) => Promise<ApiReply<Name>>;
};
