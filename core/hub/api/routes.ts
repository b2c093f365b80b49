import * as z from 'zod';
import { operationSchema } from '../../model/operation.ts';
import { PHASE_NAMES } from '../../model/phases.ts';
import { ticketSchema } from '../../model/ticket.ts';
import { VERDICTS } from '../../model/verdict.ts';
import { consentPreviewSchema } from '../../plans/consent/preview-schema.ts';
import { consentBodySchema } from '../../plans/consent/request.ts';
import { diffReportSchema } from '../../preview/diff/report.ts';
import { preflightReportSchema } from '../../preview/preflight/report.ts';
import { scanReportSchema } from '../../scan/report.ts';
import { accountIdSchema, regionSchema } from '../config/schema.ts';
import { killSwitchSchema } from '../kill-switch.ts';
import { coverageSchema } from '../scans/coverage.ts';
import { scanSchema, scanScopeSchema } from '../scans/scans.ts';
import { findingViewSchema, staleSchema } from '../scans/staleness.ts';
import type { ProblemStatus } from './problem.ts';

const KIB = 1024;

/** The function that serves a route. Each has its own permissions. */
export type ApiFunction = 'api' | 'consent' | 'preflight';

export interface ApiRoute {
  method: 'GET' | 'POST' | 'PUT';
  path: string;
  summary: string;
  servedBy: ApiFunction;
  query?: z.ZodObject;
  body?: z.ZodType;
  maxBodyBytes?: number;
  /** By status. */
  replies: Record<number, z.ZodType>;
  /** Those particular to the route. */
  problems?: Partial<Record<ProblemStatus, string>>;
}

const paging = z.strictObject({
  limit: z.coerce.number().int().min(1).max(500).default(100),
  cursor: z.string().min(1).max(4096).optional().describe('The `next` of the page before.'),
});
const byPlace = paging.extend({ account: accountIdSchema.optional(), region: regionSchema.optional() });
const byStack = byPlace.extend({
  stack: z.string().min(1).max(1024).optional().describe("A name or id. A root stack's selects its nested stacks too."),
});

const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({
    items: z.array(item),
    damaged: z.array(z.string()).describe('Stored records that could not be read.'),
    next: z.string().optional().describe('Present while there may be more, even after a short or empty page.'),
  });

export const ticketViewSchema = ticketSchema.extend({
  state: z.enum(['open', 'superseded', 'expired']),
  stale: staleSchema.optional(),
});
export const coverageViewSchema = coverageSchema.extend({
  ageSeconds: z.number().optional().describe('Since `scannedAt`.'),
});

const parametersSchema = z
  .array(z.strictObject({ key: z.string().min(1).max(255), value: z.string().max(4096) }))
  .max(200)
  .optional()
  .describe('The values that the deploy gives to parameters. The others keep theirs.');

const nestedTemplatesSchema = z
  .record(z.string().regex(/~/), z.string().min(1))
  .optional()
  .describe('The next templates of its nested stacks, by Parent~Child path.');

const preflightBodySchema = scanScopeSchema.omit({ properties: true }).extend({
  template: z.string().min(1).optional().describe('The text of the template about to be deployed, for one stack.'),
  nestedTemplates: nestedTemplatesSchema,
  templates: z
    .record(z.string().regex(/^[A-Za-z][\w~-]*$/), z.string().min(1))
    .optional()
    .describe('In place of template, for a deploy of several stacks: each next template, by stack name or path.'),
  importExistingResources: z.boolean().optional().describe('The deploy imports resources whose names exist already.'),
  parameters: parametersSchema,
});

const diffBodySchema = scanScopeSchema.pick({ account: true, region: true }).extend({
  stack: z.string().min(1).max(1024).describe('A stack name or id, or a Parent~Child path.'),
  parameters: parametersSchema,
  template: z.string().min(1).describe('The text of the new template.'),
  nestedTemplates: nestedTemplatesSchema,
});

const NO_APPROVER = 'The caller is no approver.';
const NO_OPERATION = 'There is no such operation.';
const NO_SCAN = 'There is no such scan. Scans are kept for seven days.';
const NO_TICKET = 'There is no such ticket.';
const OUTSIDE_FLEET = 'The place is not in the fleet.';

export const ROUTES = {
  listFindings: {
    method: 'GET',
    path: '/findings',
    summary: 'List open findings',
    servedBy: 'api',
    query: byStack.extend({ verdict: z.enum(VERDICTS).optional() }),
    replies: { 200: pageOf(findingViewSchema) },
  },
  listTickets: {
    method: 'GET',
    path: '/tickets',
    summary: "List each stack's current ticket",
    servedBy: 'api',
    query: byStack,
    replies: { 200: pageOf(ticketViewSchema) },
  },
  getTicket: {
    method: 'GET',
    path: '/tickets/{digest}',
    summary: 'Read a ticket',
    servedBy: 'api',
    replies: { 200: ticketViewSchema },
    problems: { 404: NO_TICKET },
  },
  consent: {
    method: 'POST',
    path: '/tickets/{digest}/consents',
    summary: 'Consent to a repair (202), decline it with `abort` (200), or try it with `dryRun` (200)',
    servedBy: 'consent',
    body: consentBodySchema,
    maxBodyBytes: 1024 * KIB,
    replies: { 200: z.union([ticketViewSchema, consentPreviewSchema]), 202: operationSchema },
    problems: {
      403: NO_APPROVER,
      404: NO_TICKET,
      409: 'The ticket is superseded or expired, another operation holds the stack, repairs are off, or the place is unreachable.',
      422: 'A name or verb is wrong, or the verbs cannot run together.',
    },
  },
  listOperations: {
    method: 'GET',
    path: '/operations',
    summary: 'List operations, oldest first',
    servedBy: 'api',
    query: byStack.extend({ phase: z.enum(PHASE_NAMES).optional() }),
    replies: { 200: pageOf(operationSchema) },
  },
  getOperation: {
    method: 'GET',
    path: '/operations/{id}',
    summary: 'Read an operation and its history',
    servedBy: 'api',
    replies: { 200: operationSchema },
    problems: { 404: NO_OPERATION },
  },
  resumeOperation: {
    method: 'POST',
    path: '/operations/{id}/resume',
    summary: 'Go on with an operation, in a new execution',
    servedBy: 'consent',
    replies: { 202: operationSchema },
    problems: { 403: NO_APPROVER, 404: NO_OPERATION, 409: 'It has ended, or repairs are off.' },
  },
  abandonOperation: {
    method: 'POST',
    path: '/operations/{id}/abandon',
    summary: 'Give up an operation and unlock its stack',
    servedBy: 'consent',
    replies: { 200: operationSchema },
    problems: { 403: NO_APPROVER, 404: NO_OPERATION, 409: 'It has ended.' },
  },
  startScan: {
    method: 'POST',
    path: '/scans',
    summary: 'Scan the fleet, a place or named stacks',
    servedBy: 'api',
    body: scanScopeSchema,
    maxBodyBytes: 64 * KIB,
    replies: { 202: scanSchema },
    problems: { 422: OUTSIDE_FLEET },
  },
  getScan: {
    method: 'GET',
    path: '/scans/{id}',
    summary: "Read a scan's state, result and gaps",
    servedBy: 'api',
    replies: { 200: scanSchema },
    problems: { 404: NO_SCAN },
  },
  listScanReports: {
    method: 'GET',
    path: '/scans/{id}/reports',
    summary: "List a requested scan's reports: one or more parts for each place",
    servedBy: 'api',
    query: paging,
    replies: { 200: pageOf(scanReportSchema) },
    problems: { 404: NO_SCAN },
  },
  listCoverage: {
    method: 'GET',
    path: '/coverage',
    summary: 'List each place with its counts, their age and its gap',
    servedBy: 'api',
    query: byPlace.extend({
      gaps: z.enum(['true', 'false']).optional().describe('Only places with, or without, a gap.'),
    }),
    replies: { 200: pageOf(coverageViewSchema) },
  },
  preflight: {
    method: 'POST',
    path: '/preflight',
    summary: 'Ask whether a deploy would fail or destroy data',
    servedBy: 'preflight',
    body: preflightBodySchema,
    maxBodyBytes: 3072 * KIB,
    replies: { 200: preflightReportSchema },
    problems: { 404: 'There is no such stack.', 422: 'The template is malformed, or the place is not enrolled.' },
  },
  diff: {
    method: 'POST',
    path: '/diff',
    summary: 'Preview a template against the deployed one and live state',
    servedBy: 'preflight',
    body: diffBodySchema,
    maxBodyBytes: 3072 * KIB,
    replies: { 200: diffReportSchema },
    problems: { 404: 'There is no such stack.', 422: 'The template is malformed, or the place is not enrolled.' },
  },
  getKillSwitch: {
    method: 'GET',
    path: '/kill-switch',
    summary: 'Read the kill switch',
    servedBy: 'api',
    replies: { 200: killSwitchSchema },
  },
  setKillSwitch: {
    method: 'PUT',
    path: '/kill-switch',
    summary: 'Stop all repairs at their next step, or allow them again',
    servedBy: 'consent',
    body: z.strictObject({ engaged: z.boolean() }),
    maxBodyBytes: KIB,
    replies: { 200: killSwitchSchema },
    problems: { 403: 'Only an approver may release it.' },
  },
  getOpenApi: {
    method: 'GET',
    path: '/openapi.json',
    summary: 'Read this document',
    servedBy: 'api',
    replies: { 200: z.record(z.string(), z.unknown()) },
  },
} as const satisfies Record<string, ApiRoute>;

export type RouteName = keyof typeof ROUTES;
