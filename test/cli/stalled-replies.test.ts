import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { openApi } from '../../adapters/api/client.ts';
import { resolveConnection } from '../../adapters/aws/identity.ts';
import { slackClient } from '../../adapters/slack/client.ts';
import { dynamoStore } from '../../adapters/store/dynamo-store.ts';
import { s3Forensics } from '../../adapters/store/s3-forensics.ts';

const impatient = { region: 'us-east-1', requestTimeoutMs: 500 };

/** Its first replies send their headers, and then a space now and then for ever. */
async function stallingServer(reply, { stalls = 1, status = 200 } = {}) {
  let requests = 0;
  const server = createServer((_, response) => {
    if (++requests > stalls) return response.writeHead(status).end(JSON.stringify(reply));
    const trickle = setInterval(() => response.write(' '), 50);
    response.on('close', () => clearInterval(trickle)).write(' ');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

afterEach(() => vi.unstubAllEnvs());

it('asks AWS again, and gives up in the end', async () => {
  const reply = { Item: { id: { S: 'a' }, revision: { S: '1' }, body: { S: 'text' } } };
  const store = async (stalls) =>
    dynamoStore('Records', { ...impatient, maxAttempts: 2, endpoint: await stallingServer(reply, { stalls }) });
  expect(await (await store(1)).get('p', 'a')).toMatchObject({ body: 'text' });
  await expect((await store(2)).get('p', 'a')).rejects.toMatchObject({ name: 'Unreachable' });
});

it('asks again for a streamed body', async () => {
  const forensics = s3Forensics('bucket', { ...impatient, endpoint: await stallingServer('saved') });
  expect(await forensics.load('operation', 'template')).toBe('"saved"');
});

it("asks again for a container's credentials", async () => {
  const reply = { AccessKeyId: 'second', SecretAccessKey: 's', Token: 't', Expiration: '2100-01-01T00:00:00Z' };
  vi.stubEnv('AWS_ACCESS_KEY_ID', undefined);
  vi.stubEnv('AWS_CONTAINER_CREDENTIALS_FULL_URI', await stallingServer(reply));
  const { credentials } = await resolveConnection(impatient);
  expect(await credentials()).toMatchObject({ accessKeyId: 'second' });
});

it('asks the hub again', async () => {
  const api = await openApi(await stallingServer({ items: [], damaged: [] }), impatient);
  expect(await api('listFindings')).toEqual({ items: [], damaged: [] });
});

it('does not call a command refused when its first try may have been carried out', async () => {
  const stale = { title: 'Conflict', status: 409, code: 'StaleTicket', detail: 'The ticket is superseded.' };
  const api = await openApi(await stallingServer(stale, { status: 409 }), impatient);
  await expect(api('consent', { key: 'digest', body: {} })).rejects.toThrow('may have carried the request out');
});

it("counts Slack's stall among the troubles that are tried again", async () => {
  const slack = slackClient(await stallingServer({ ok: true }), async () => 'token', 500);
  const update = () => slack.update('C1', '1.0', { title: 'Title', lead: [] });
  await expect(update()).rejects.toMatchObject({ trouble: 'passing' });
  await update();
});
