import { commandHandlers } from '../core/hub/api/commands.ts';
import { httpHandler } from './wiring/http.ts';
import { openHub } from './wiring/hub.ts';
import { withOutputs } from './wiring/outputs.ts';

export const handler = httpHandler(commandHandlers(withOutputs(openHub())));
