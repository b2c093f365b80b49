import { Aws, CfnRule, Fn, Token } from 'aws-cdk-lib';
import { type IKey, Key } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';
import { UnwedgeError } from '../../core/model/errors.ts';

// IAM takes no alias as the resource of a key's actions.
const KEY_ARN = /^arn:[a-z-]+:kms:([a-z0-9-]+):\d{12}:key\/[a-z0-9-]+$/;

/** S3 accepts any key as a bucket's default, and a wrong one would only show when a repair first saves something. */
export function forensicsKey(scope: Construct, arn: string): IKey {
  if (!Token.isUnresolved(arn)) {
    const region = KEY_ARN.exec(arn)?.[1];
    if (!region) throw new UnwedgeError('BadInput', "forensicsKeyArn must be a KMS key's ARN, not its id or an alias.");
    const assertDescription = `forensicsKeyArn names a key in ${region}. It must be in the hub's region.`;
    new CfnRule(scope, 'KeyRegion', {
      assertions: [{ assert: Fn.conditionEquals(Aws.REGION, region), assertDescription }],
    });
  }
  return Key.fromKeyArn(scope, 'Key', arn);
}
