import { type CureStep, inlineCommand, type Prose, prose, unwedgeIn } from '../model/cure.ts';
import type { Finding, Missing } from '../model/finding.ts';
import type { ProbeTarget } from '../model/ports/prober.ts';

interface Loss extends Missing {
  /** What was asked about it. */
  target: ProbeTarget;
  isPending: boolean;
  aws: (...words: string[]) => Prose;
  /** Deploying the stack that holds a deleted resource does not bring it back. */
  ifInAStack: Prose;
}

const TRUSTS_CLOUDFORMATION = JSON.stringify({
  Version: '2012-10-17',
  Statement: [{ Effect: 'Allow', Principal: { Service: 'cloudformation.amazonaws.com' }, Action: 'sts:AssumeRole' }],
});

/** It does not name the stack, since one cure serves every stack that lost the same thing. */
export function cureForMissing(
  { account, region, reversal }: Finding,
  missing: Missing,
  target: ProbeTarget,
): CureStep {
  return CURES[missing.kind]({
    ...missing,
    target,
    isPending: reversal !== undefined,
    aws: (...words) => inlineCommand(region, 'aws', ...words),
    ifInAStack: prose`If a stack holds it, \`${unwedgeIn({ account, region }, 'repair')}\` offers to recreate it.`,
  });
}

function serviceRole({ id, target, aws, ifInAStack }: Loss): CureStep {
  const path = id.slice(id.indexOf('/'), id.lastIndexOf('/') + 1);
  const role = ['--role-name', target.physicalId, '--path', path];
  const create = aws('iam', 'create-role', ...role, '--assume-role-policy-document', TRUSTS_CLOUDFORMATION);
  return prose`The role ${id} must exist and trust cloudformation.amazonaws.com, or the stack can be neither updated nor deleted without naming another. If it exists, add that service to its trust policy. ${ifInAStack} Otherwise run ${create} and attach the policies that it had.`;
}

function dynamicReference({ id, target, isPending, aws, ifInAStack }: Loss): CureStep {
  const first = `Bring ${id} back first, as even the deploy that drops the reference reads it`;
  if (target.type === 'AWS::SSM::Parameter') {
    const put = aws('ssm', 'put-parameter', '--name', id, '--type', 'TYPE', '--value', 'file://FILE');
    return prose`${first}: ${put}, with the type that it had. ${ifInAStack}`;
  }
  if (isPending) return prose`${first}: ${aws('secretsmanager', 'restore-secret', '--secret-id', id)}.`;
  const name = id.replace(/^arn:.*?:secret:/, '');
  const create = (secret: string) =>
    aws('secretsmanager', 'create-secret', '--name', secret, '--secret-string', 'file://FILE');
  if (name === id || !/-\w{6}$/.test(name)) return prose`${first}: ${create(name)}.`;
  // Given an ARN that no secret has, Secrets Manager takes it for a partial one, which ends in a secret's name.
  return prose`${id} is gone for good, and a new secret gets another ARN. Deploy with a reference to another secret. If that fails on the old one, try a stand-in whose name is the end of that ARN: ${create(name)}. If that fails too, ask AWS Support.`;
}

function rollbackCode({ id, target, aws }: Loss): CureStep {
  const { Bucket, Key, VersionId } = target.properties;
  if (VersionId) {
    return `A rollback fails without ${id}, and no upload gets that version id again. Deploy with an archive that exists. If a rollback has failed on it already, continue that first with this resource in --resources-to-skip.`;
  }
  const upload = aws('s3api', 'put-object', `--bucket=${Bucket}`, `--key=${Key}`, '--body', 'FILE');
  return prose`A rollback fails without ${id}. Upload the deployed archive again: ${upload}.`;
}

const CURES: Record<Missing['kind'], (loss: Loss) => CureStep> = {
  'service-role': serviceRole,
  'dynamic-reference': dynamicReference,
  'rollback-code': rollbackCode,
  provider: ({ id, ifInAStack }) =>
    prose`Bring the provider ${id} back under that name before the custom resource is changed or removed. ${ifInAStack}`,
  external: ({ id, target }) =>
    target.type.startsWith('AWS::EC2::')
      ? `${id} is outside the stack, and that id is never issued again. Put the id of another in the template or parameter that gives it, and deploy.`
      : `${id} is outside the stack. Bring it back under that name, or deploy with another in its place.`,
};
