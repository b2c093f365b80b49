import { eventBridgePublisher } from '../adapters/events/publisher.ts';
import { handleEnrolment } from '../core/hub/enrolment/enrol.ts';
import { HUB_NAMES } from '../core/hub/names.ts';
import { openReader } from './wiring/reader.ts';
import { taskHandler } from './wiring/task.ts';

const ports = { ...openReader(), publisher: eventBridgePublisher(HUB_NAMES.changesBus) };

export const handler = taskHandler((request: unknown) => handleEnrolment(request, ports));
