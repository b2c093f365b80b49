import { sqsProbeQueue } from '../adapters/events/probe-queue.ts';
import { routeEvent } from '../core/hub/scans/route-event.ts';
import { createDirectory } from '../core/scan/directory.ts';
import { environment } from './wiring/hub.ts';
import { openReader } from './wiring/reader.ts';
import { taskHandler } from './wiring/task.ts';

const reader = openReader();
const ports = { ...reader, queue: sqsProbeQueue(environment('PROBE_QUEUE_URL')), directory: createDirectory(reader) };

export const handler = taskHandler((event: unknown) => routeEvent(event, ports));
