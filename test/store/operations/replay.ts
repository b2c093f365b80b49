import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fastClock, scratchFolder } from '../../support/product.ts';
import { inProcessDriver } from '../../support/repair/driver.ts';
import { steer } from '../../support/stacks.ts';
import { HOME, stage } from './stage.ts';

async function send(sandbox, { service, operation, input }) {
  const sdk = await import(/* @vite-ignore */ `@aws-sdk/client-${service}`);
  const Client = sdk[Object.keys(sdk).find((name) => /^[^_]+Client$/.test(name))];
  return new Client(sandbox.connection()).send(new sdk[`${operation}Command`](input));
}

/**
 * Puts AWS and the store as the recorded release had them at one moment, and opens today's product on them. The
 * release's own requests are sent again, and its files change only in the ids that AWS makes up. With `isExecuting`,
 * the last write's update runs until `release` is called.
 */
export async function replay(sandbox, recording, moment, { isExecuting = false } = {}) {
  const staged = await stage(sandbox, recording.story, recording);
  const home = scratchFolder();
  const ids = new Map(Object.entries(recording.ids).map(([name, id]) => [id, staged.ids[name]]));
  const mapped = (text) => [...ids].reduce((result, [from, to]) => result.replaceAll(from, to), text);
  const files = {};
  let [sent, hold, requestId] = [0, undefined, undefined];

  for (const { writes, newestEventId, changed } of recording.moments.slice(0, recording.moments.indexOf(moment) + 1)) {
    for (; sent < writes; sent++) {
      if (isExecuting && sent === moment.writes - 1) hold = steer(sandbox).hold({ status: 'UPDATE_IN_PROGRESS' });
      staged.beforeWrite();
      const reply = await send(sandbox, JSON.parse(mapped(JSON.stringify(recording.writes[sent]))));
      requestId ??= reply.ProgressEvent?.RequestToken;
      await (hold?.reached ?? staged.stack.idle);
    }
    if (!ids.has(newestEventId)) ids.set(newestEventId, staged.newestEventId());
    Object.assign(files, changed);
  }
  staged.letTimeRun();

  const journal = Object.keys(files).find((path) => path.startsWith('records/operations/'));
  const operation = journal && JSON.parse(files[journal]).value;
  for (const { request } of operation?.items ?? []) if (request?.id) ids.set(request.id, requestId);
  for (const [path, text] of Object.entries(files).filter(([, text]) => text !== null)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), mapped(text).replaceAll(HOME, home));
  }
  const clock = fastClock();
  clock.skip(Date.parse(recording.endedAt) + 300_000 - clock.now());
  const driver = await inProcessDriver(sandbox, { home, clock });
  return { driver, id: operation?.id, release: hold?.release };
}
