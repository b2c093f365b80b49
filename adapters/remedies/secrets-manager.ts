import { DescribeSecretCommand, RestoreSecretCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { listOf, own } from '../../core/model/values.ts';
import { unlessError } from '../aws/errors.ts';
import { NotYet, type Restorer, type Work } from './recreator.ts';

const describe = ({ session, id: SecretId }: Work<unknown>) =>
  unlessError('secretsmanager:DescribeSecret', ['ResourceNotFoundException'], () =>
    session.client(SecretsManagerClient).send(new DescribeSecretCommand({ SecretId })),
  );

export const secret: Restorer = {
  async restore(work) {
    let live = await describe(work);
    if (live?.DeletedDate) {
      const restore = () =>
        work.session.client(SecretsManagerClient).send(new RestoreSecretCommand({ SecretId: work.id }));
      await work.write('secretsmanager:RestoreSecret', restore, 'ResourceNotFoundException');
      live = await describe(work);
    }
    if (live?.DeletedDate) throw new NotYet();
    return live !== undefined;
  },
  // A secret can be deleted only once its replicas are removed. Making them again takes the right to decrypt it.
  async lacks(work) {
    const live = await describe(work);
    if (!live || live.DeletedDate) return undefined;
    const isReplicated = listOf(work.properties.ReplicaRegions).every((replica) =>
      live.ReplicationStatus?.some(({ Region }) => Region === own(replica, 'Region')),
    );
    return isReplicated ? [] : ['ReplicaRegions'];
  },
};
