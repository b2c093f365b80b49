import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { Clock } from '../../core/model/ports/clock.ts';
import { callAws } from '../aws/errors.ts';
import { clientConfig } from '../aws/session.ts';

const KEPT_MS = 5 * 60_000;

/** Reads a secret's text when it is first needed, and again after five minutes, so that rotation needs no deploy. */
export function secretNamed(SecretId: string, clock: Clock): () => Promise<string> {
  let kept: { value: string; until: number } | undefined;
  return async () => {
    if (kept && kept.until > clock.now()) return kept.value;
    const client = new SecretsManagerClient(clientConfig());
    const { SecretString = '' } = await callAws(`secretsmanager:GetSecretValue on ${SecretId}`, () =>
      client.send(new GetSecretValueCommand({ SecretId })),
    );
    const value = SecretString.trim();
    // Anyone could sign with an empty secret, or with the `{"":""}` that the console starts from.
    if (!/^[\w.-]{16,}$/.test(value)) {
      throw new UnwedgeError('BadInput', `The secret ${SecretId} must hold Slack's value alone, as plain text.`);
    }
    kept = { value, until: clock.now() + KEPT_MS };
    return value;
  };
}
