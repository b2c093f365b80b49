import { accountOf } from '../adapters/fleet/caller.ts';
import { judgeDeploy } from '../core/hub/hook.ts';
import { openReader } from './wiring/reader.ts';
import { taskHandler } from './wiring/task.ts';

const ports = { ...openReader('preflight'), accountOf };

export const handler = taskHandler((request: unknown) => judgeDeploy(request, ports));
