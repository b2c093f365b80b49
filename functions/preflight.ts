import { preflightHandlers } from '../core/hub/api/preflight.ts';
import { httpHandler } from './wiring/http.ts';
import { openScanner } from './wiring/scanner.ts';

export const handler = httpHandler(preflightHandlers(openScanner('preflight')));
