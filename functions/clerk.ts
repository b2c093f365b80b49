import { serveScanner } from '../core/hub/repairs/clerk.ts';
import { openHub } from './wiring/hub.ts';
import { taskHandler } from './wiring/task.ts';

const hub = openHub();

export const handler = taskHandler((request: unknown) => serveScanner(request, hub));
