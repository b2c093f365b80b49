import { clerkOn, serveClerk } from '../core/records/clerk.ts';
import { openHub } from './wiring/hub.ts';
import { taskHandler } from './wiring/task.ts';

const hub = openHub();

export const handler = taskHandler((request: unknown) => serveClerk(request, clerkOn(hub)));
