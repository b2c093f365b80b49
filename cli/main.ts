#!/usr/bin/env node
import { runProgram } from './program.ts';

// The bundle pins its own SDK, so the SDK's notice about future Node versions is nothing a user can act on.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

// A reader such as `head` may close the pipe early. A repair under way must not die of that.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

process.exitCode = await runProgram(process.argv.slice(2));

// A stalled reply that the SDK's own credential provider never lets go of would keep the process alive.
process.stdout.write('', () => setTimeout(() => process.exit(), 2000).unref());
