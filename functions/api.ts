import { awsWorkflows } from '../adapters/stepfunctions/workflows.ts';
import { queryHandlers } from '../core/hub/api/queries.ts';
import { httpHandler } from './wiring/http.ts';
import { openHub } from './wiring/hub.ts';

const hub = openHub();

export const handler = httpHandler(queryHandlers({ ...hub, workflows: awsWorkflows(hub.place) }));
