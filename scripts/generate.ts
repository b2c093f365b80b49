import { parseArgs } from 'node:util';
import { generateAll } from './generate/generators.ts';
import { importPropertyTransforms } from './generate/property-transforms.ts';
import { importReadHandlers } from './generate/read-handlers.ts';

const { values } = parseArgs({ options: { check: { type: 'boolean', default: false }, handlers: { type: 'string' } } });
if (values.handlers)
  await Promise.all([importReadHandlers(values.handlers), importPropertyTransforms(values.handlers)]);
const stale = await generateAll({ write: !values.check });

for (const path of stale) console.error(values.check ? `${path} is stale. Run: npm run generate` : `Wrote ${path}`);
if (values.check && stale.length > 0) process.exitCode = 1;
