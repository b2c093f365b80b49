import { randomUUID } from 'node:crypto';
import { AwsError } from '../aws-error.ts';
import { HandlerError } from '../cloudformation/provider.ts';
import type { Resource } from '../resource-table.ts';
import { defineSwitch } from '../switches.ts';
import type { Region } from '../world.ts';
import { defineApi, pager } from './model/api.ts';
import { defineKind, type Kind } from './model/kind.ts';
import { retag, tagList, tagsWithStack } from './model/tags.ts';
import { asText, byId, DAY, hex, nameIn } from './model/values.ts';

const deletedDateIsDeadline = defineSwitch({
  name: 'secretDeletedDateIsDeadline',
  about: "A secret's DeletedDate is the end of its recovery window, not the time of the request.",
  default: false,
});

const nameOf = ({ properties }: Resource): string => properties.Name;
const SCHEDULED = "You can't create this secret because a secret with this name is already scheduled for deletion.";

const secrets: Kind = defineKind('AWS::SecretsManager::Secret', {
  notFound: () => "Secrets Manager can't find the specified secret.",
  physicalId: (properties, naming) =>
    naming.region.arn('secretsmanager', `secret:${nameIn(properties, 'Name', naming)}-${hex(6)}`),
  lingers: ['ScheduledForDeletion', 30 * DAY],
  deletedBy: ['secretsmanager:DeleteSecret', byId('SecretId')],
  create(secret, region) {
    const [holder] = secrets.where(region, nameOf, nameOf(secret));
    if (holder?.softDeletion) throw new HandlerError('InvalidRequest', SCHEDULED);
    if (holder) throw new HandlerError('AlreadyExists', `The secret ${nameOf(secret)} already exists.`);
    const { SecretStringTemplate, GenerateStringKey } = secret.properties.GenerateSecretString ?? {};
    if (GenerateStringKey) {
      secret.data.value = JSON.stringify({ ...JSON.parse(SecretStringTemplate ?? '{}'), [GenerateStringKey]: hex(32) });
    } else if (secret.properties.GenerateSecretString) secret.data.value = hex(32);
  },
});

const onSecret = (name: string, deletedBy: string) =>
  defineKind(`AWS::SecretsManager::${name}`, {
    physicalId: ({ SecretId }, { region }) => findSecret(region, SecretId)?.physicalId ?? SecretId,
    parent: [secrets, ({ SecretId }) => SecretId],
    deletedBy: [`secretsmanager:${deletedBy}`, byId('SecretId')],
  });

const policies = onSecret('ResourcePolicy', 'DeleteResourcePolicy');
const rotations = onSecret('RotationSchedule', 'CancelRotateSecret');
onSecret('SecretTargetAttachment', 'PutSecretValue');

/** A secret is named by its ARN, by that ARN without its random suffix, or by its name. */
function findSecret(region: Region, id = ''): Resource | undefined {
  return secrets.find(region, id) ?? secrets.where(region, nameOf, id.replace(/^arn:.*?:secret:/, ''))[0];
}

const needSecret = (region: Region, id: string | undefined) => findSecret(region, id) ?? secrets.refuse(id);

function liveSecret(region: Region, id: string | undefined): Resource {
  const secret = needSecret(region, id);
  if (!secret.softDeletion) return secret;
  const message = "You can't perform this operation on the secret because it was marked for deletion.";
  throw new AwsError('InvalidRequestException', message);
}

const identify = (secret: Resource) => ({ ARN: secret.physicalId, Name: nameOf(secret) });

function describe(region: Region, secret: Resource) {
  return {
    ...identify(secret),
    Description: secret.properties.Description,
    KmsKeyId: secret.properties.KmsKeyId,
    CreatedDate: secret.createdAt,
    DeletedDate: secret.softDeletion?.[region.world.switches.isOn(deletedDateIsDeadline) ? 'until' : 'at'],
    RotationEnabled: rotations.find(region, secret.physicalId) && true,
    Tags: tagList(tagsWithStack(secret)),
  };
}

export const secretsManager = defineApi({
  name: 'secrets-manager',
  signingName: 'secretsmanager',
  sdk: () => import('@aws-sdk/client-secrets-manager'),
  resource: ({ SecretId, Name }, region) => {
    const id: string | undefined = SecretId ?? Name;
    if (!id) return undefined;
    return (
      findSecret(region, id)?.physicalId ?? (id.startsWith('arn:') ? id : region.arn('secretsmanager', `secret:${id}`))
    );
  },
})({
  CreateSecret({ Name, Description, KmsKeyId, SecretString, Tags }, { region }) {
    const holder = findSecret(region, Name);
    if (holder?.softDeletion) throw new AwsError('InvalidRequestException', SCHEDULED);
    if (holder) throw new AwsError('ResourceExistsException', `The secret ${Name} already exists.`);
    return identify(secrets.create(region, { Name, Description, KmsKeyId, SecretString, Tags }));
  },
  DescribeSecret({ SecretId }, { region }) {
    const secret = needSecret(region, SecretId);
    const replicas: { Region: string }[] | undefined = secret.properties.ReplicaRegions;
    const ReplicationStatus = replicas?.map(({ Region }) => ({ Region, Status: 'InSync' as const }));
    return { ...describe(region, secret), ReplicationStatus };
  },
  ListSecrets({ IncludePlannedDeletion, NextToken: token, MaxResults }, call) {
    const { region } = call;
    const [page, NextToken] = pager(100)(call, secrets.all(region), [token, MaxResults], (secret) =>
      describe(region, secret),
    );
    return { SecretList: page.filter(({ DeletedDate }) => IncludePlannedDeletion || !DeletedDate), NextToken };
  },
  GetSecretValue({ SecretId }, { region }) {
    const secret = liveSecret(region, SecretId);
    const SecretString = secret.data.value ?? secret.properties.SecretString;
    return { ...identify(secret), SecretString, VersionStages: ['AWSCURRENT'] };
  },
  PutSecretValue({ SecretId, SecretString }, { region }) {
    const secret = liveSecret(region, SecretId);
    secret.data.value = SecretString;
    return { ...identify(secret), VersionId: randomUUID() };
  },
  DeleteSecret({ SecretId, RecoveryWindowInDays, ForceDeleteWithoutRecovery }, { region, world }) {
    const days = RecoveryWindowInDays ?? 30;
    if (days < 7 || days > 30 || (ForceDeleteWithoutRecovery && RecoveryWindowInDays)) {
      throw new AwsError('InvalidParameterException', 'Give a window of 7 to 30 days, or force the deletion.');
    }
    if (!ForceDeleteWithoutRecovery) {
      const secret = liveSecret(region, SecretId);
      return { ...identify(secret), DeletionDate: secrets.softDelete(region, secret, days * DAY) };
    }
    // A forced deletion does not mind a missing secret.
    const secret = findSecret(region, SecretId);
    if (secret) secrets.remove(region, secret);
    return { ...(secret && identify(secret)), DeletionDate: world.clock.now() };
  },
  RestoreSecret({ SecretId }, { region }) {
    const secret = needSecret(region, SecretId);
    secret.softDeletion = undefined;
    return identify(secret);
  },
  GetResourcePolicy({ SecretId }, { region }) {
    const secret = liveSecret(region, SecretId);
    const policy = policies.find(region, secret.physicalId);
    return { ...identify(secret), ResourcePolicy: policy && asText(policy.properties.ResourcePolicy) };
  },
  TagResource: ({ SecretId, Tags }, { region }) => retag(liveSecret(region, SecretId), Tags),
  UntagResource: ({ SecretId, TagKeys }, { region }) => retag(liveSecret(region, SecretId), [], TagKeys),
});
