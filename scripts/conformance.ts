import { existsSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { UnwedgeError } from '../core/model/errors.ts';

interface Mode {
  run(path: string): Iterable<object> | AsyncIterable<object>;
}

const MODES = ['edit', 'coverage', 'compare', 'cure'];
const USAGE = `Usage: npm run -s conformance -- MODE PATH
  edit FOLDER       retain the first and last resource of each template
  coverage FOLDER   say how each resource type in the templates is probed
  compare FILE      compare declared properties with live reads
  cure FOLDER       delete each resource in the sandbox, and approve the recommended plan`;

async function* lines([mode = '', path, ...surplus]: string[]): AsyncGenerator<string> {
  if (!MODES.includes(mode) || !path || surplus.length > 0) throw new UnwedgeError('BadInput', USAGE);
  if (!existsSync(path)) throw new UnwedgeError('BadInput', `${path} does not exist.`);
  const { run }: Mode = await import(`./conformance/${mode}.ts`);
  for await (const line of run(path)) yield `${JSON.stringify(line)}\n`;
}

try {
  await pipeline(lines(process.argv.slice(2)), process.stdout, { end: false });
} catch (error) {
  const readerLeft = (error as NodeJS.ErrnoException).code === 'EPIPE';
  if (!readerLeft) {
    console.error(error instanceof UnwedgeError ? error.message : error);
    process.exitCode = 1;
  }
}
