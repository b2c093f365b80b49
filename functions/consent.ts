import { awsWorkflows } from '../adapters/stepfunctions/workflows.ts';
import { commandHandlers } from '../core/hub/api/commands.ts';
import { httpHandler } from './wiring/http.ts';
import { openHub } from './wiring/hub.ts';
import { lazyPublisher } from './wiring/lazy-publisher.ts';

const hub = openHub();

export const handler = httpHandler(
  commandHandlers({ ...hub, publisher: lazyPublisher, workflows: awsWorkflows(hub.place) }),
);
