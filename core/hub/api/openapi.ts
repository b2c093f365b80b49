import * as z from 'zod';
import { findingSchema } from '../../model/finding.ts';
import { gapSchema } from '../../model/gap.ts';
import { operationSchema } from '../../model/operation.ts';
import { deferralSchema, ticketItemSchema, ticketSchema } from '../../model/ticket.ts';
import { scanReportSchema } from '../../scan/report.ts';
import { changeSchema } from '../changes.ts';
import { scanSchema } from '../scans/scans.ts';
import { PROBLEM_MEDIA_TYPE, problemSchema } from './problem.ts';
import { type ApiRoute, coverageViewSchema, ROUTES, ticketViewSchema } from './routes.ts';

const SHARED = {
  Change: changeSchema,
  Coverage: coverageViewSchema,
  Deferral: deferralSchema,
  Finding: findingSchema,
  Gap: gapSchema,
  Operation: operationSchema,
  Problem: problemSchema,
  Scan: scanSchema,
  ScanReport: scanReportSchema,
  Ticket: ticketSchema,
  TicketItem: ticketItemSchema,
  TicketView: ticketViewSchema,
};

const uri = (id: string) => `#/components/schemas/${id}`;

function parametersOf({ path, query }: ApiRoute) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
  return [
    ...inPath.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
    ...Object.entries(query ? (z.toJSONSchema(query).properties ?? {}) : {}).map(([name, schema]) => ({
      name,
      in: 'query',
      schema,
    })),
  ];
}

/** OpenAPI 3.1, from the very schemas that check requests and shape replies. */
export function openApiDocument(): Record<string, unknown> {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(SHARED)) registry.add(schema, { id });
  function content(mediaType: string, schema: z.ZodType, id: string) {
    if (!registry.has(schema)) registry.add(schema, { id });
    return { [mediaType]: { schema: { $ref: uri(registry.get(schema)?.id ?? id) } } };
  }
  const problem = (description: string) => ({ description, content: content(PROBLEM_MEDIA_TYPE, problemSchema, '') });

  const paths: Record<string, Record<string, unknown>> = {};
  for (const [operationId, route] of Object.entries<ApiRoute>(ROUTES)) {
    const name = operationId.replace(/^./, (letter) => letter.toUpperCase());
    const replies = Object.entries(route.replies).map(([status, schema]) => [
      status,
      {
        description: status === '202' ? 'Accepted' : 'OK',
        content: content('application/json', schema, `${name}Reply`),
      },
    ]);
    const problems = Object.entries(route.problems ?? {}).map(([status, text]) => [status, problem(text)]);
    const requestBody = route.body && {
      description: `At most ${route.maxBodyBytes} bytes.`,
      content: content('application/json', route.body, `${name}Body`),
    };
    const fallback = problem('400 for a malformed request, 413 for one too large, 5xx for a failure behind the API.');
    const responses = Object.fromEntries([...replies, ...problems, ['default', fallback]]);
    const operation = { operationId, summary: route.summary, parameters: parametersOf(route), requestBody, responses };
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation };
  }

  const { schemas } = z.toJSONSchema(registry, { uri, io: 'input' });
  return {
    openapi: '3.1.0',
    info: { title: 'Unwedge', version: '1' },
    security: [{ iam: [] }],
    paths,
    components: {
      securitySchemes: {
        iam: {
          type: 'apiKey',
          in: 'header',
          name: 'Authorization',
          description: 'SigV4, for the service execute-api.',
        },
      },
      // An `$id` may not be a fragment, and the document already sets the dialect.
      schemas: Object.fromEntries(Object.entries(schemas).map(([id, { $id, $schema, ...schema }]) => [id, schema])),
    },
  };
}
