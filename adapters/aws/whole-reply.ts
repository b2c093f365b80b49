import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { NodeHttpHandler } from '@smithy/node-http-handler';

/** The name under which the SDK retries a failure. */
export const timeoutError = (what: string): Error =>
  Object.assign(new Error(`${what} took too long.`), { name: 'TimeoutError' });

/**
 * The SDK's timeout ends with a reply's headers, and its retries end before a streamed body is read. Reading the body
 * here puts it under both. Unwedge asks for nothing that is too large to hold.
 */
export class WholeReplyHandler extends NodeHttpHandler {
  readonly #timeoutMs: number;

  constructor(timeoutMs: number) {
    super({
      connectionTimeout: timeoutMs,
      requestTimeout: timeoutMs,
      throwOnRequestTimeout: true,
      httpAgent: { maxSockets: 256 },
      httpsAgent: { maxSockets: 256 },
    });
    this.#timeoutMs = timeoutMs;
  }

  override async handle(...request: Parameters<NodeHttpHandler['handle']>) {
    const { response } = await super.handle(...request);
    const body: IncomingMessage = response.body;
    const timer = setTimeout(() => body.destroy(timeoutError("The reply's body")), this.#timeoutMs);
    const chunks = await body.toArray().finally(() => clearTimeout(timer));
    response.body = Readable.from(chunks, { objectMode: false });
    return { response };
  }
}
