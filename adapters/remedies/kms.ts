import {
  CancelKeyDeletionCommand,
  CreateAliasCommand,
  DescribeKeyCommand,
  EnableKeyCommand,
  KMSClient,
  paginateListAliases,
} from '@aws-sdk/client-kms';
import { flag } from '../../core/catalog/property-values.ts';
import type { Blueprint } from '../../core/model/ports/remedies.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import { firstOf } from '../aws/paging.ts';
import { NotYet, type Recreator, type Restorer, type Work } from './recreator.ts';

async function stateOf({ session, id: KeyId }: Work<unknown>) {
  const reply = await unlessError('kms:DescribeKey', ['NotFoundException'], () =>
    session.client(KMSClient).send(new DescribeKeyCommand({ KeyId })),
  );
  return reply?.KeyMetadata?.KeyState;
}

const isPendingDeletion = (state?: string) => state === 'PendingDeletion' || state === 'PendingReplicaDeletion';

/** Undefined if the template's value cannot be known. Such a key is not enabled. */
const isDeclaredEnabled = ({ Enabled = true }: Blueprint['properties']) => flag.safeParse(Enabled).data;

export const key: Restorer = {
  async restore(work) {
    const { session, id: KeyId, properties, write } = work;
    const kms = session.client(KMSClient);
    let state = await stateOf(work);
    if (isPendingDeletion(state)) {
      const cancel = new CancelKeyDeletionCommand({ KeyId });
      await write('kms:CancelKeyDeletion', () => kms.send(cancel), 'KMSInvalidStateException');
      state = await stateOf(work);
    }
    // Cancelling leaves the key disabled, where it still decrypts nothing.
    const mustEnable = isDeclaredEnabled(properties);
    if (state === 'Disabled' && mustEnable) {
      await write('kms:EnableKey', () => kms.send(new EnableKeyCommand({ KeyId })), 'KMSInvalidStateException');
      state = await stateOf(work);
    }
    if (state === undefined) return false;
    if (mustEnable ? state !== 'Enabled' : isPendingDeletion(state)) throw new NotYet();
    return true;
  },
  async lacks(work) {
    const state = await stateOf(work);
    if (state === undefined || isPendingDeletion(state)) return undefined;
    return (state === 'Enabled') === (isDeclaredEnabled(work.properties) ?? true) ? [] : ['Enabled'];
  },
};

export const alias: Recreator<'AWS::KMS::Alias'> = {
  // An alias takes no tags. One that points at the declared key is all that the template asks for, whoever made it.
  tags: ({ session, id, properties }, ownTags) =>
    callAws('kms:ListAliases', async () => {
      const pages = paginateListAliases({ client: session.client(KMSClient), pageSize: 100 }, {});
      const found = await firstOf(pages, (page) => page.Aliases?.find(({ AliasName }) => AliasName === id));
      if (!found) return undefined;
      return found.TargetKeyId === properties.TargetKeyId.split('/').at(-1) ? ownTags : {};
    }),
  create({ session, id, properties, write }) {
    const command = new CreateAliasCommand({ AliasName: id, TargetKeyId: properties.TargetKeyId });
    return write('kms:CreateAlias', () => session.client(KMSClient).send(command), 'AlreadyExistsException');
  },
};
