import { createHash } from 'node:crypto';
import { S3_OBJECT_TYPE } from '../catalog/facts.ts';
import { parsedJson } from '../model/parsed-json.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import type { ProbeTarget } from '../model/ports/prober.ts';
import type { Stack } from '../model/stack.ts';

// The CDK and SAM each keep a bucket in the stack's account and region, and upload every template to it.

const BOOTSTRAP_VERSION = /^\/cdk-bootstrap\/([\w-]+)\/version$/;
const SAM_STACK = 'aws-sam-cli-managed-default';

const hashOf = (algorithm: string, text: string) => createHash(algorithm).update(text).digest('hex');

/** The bucket of the tool that deploys the stack, and the keys that the tool would give to this text. */
async function uploadsOf(stack: Stack, originalText: string, { stacks, place }: Cloud) {
  const root = (stack.rootId && (await stacks.describeStack(stack.rootId))) || stack;
  const [qualifier] = root.parameters.flatMap(({ value }) => BOOTSTRAP_VERSION.exec(value ?? '')?.[1] ?? []);
  if (qualifier) {
    // A nested template is hashed without its white space.
    const forms = [originalText, JSON.stringify(parsedJson(originalText)) ?? originalText];
    const keys = forms.map((text) => `${hashOf('sha256', text)}.json`);
    return { bucket: `cdk-${qualifier}-assets-${place.account}-${place.region}`, keys };
  }
  if (!originalText.includes('AWS::Serverless')) return undefined;
  const managed = await stacks.describeStack(SAM_STACK).catch(() => undefined);
  const bucket = managed?.outputs.find(({ key }) => key === 'SourceBucket')?.value;
  const key = `${hashOf('md5', originalText)}.template`;
  return bucket ? { bucket, keys: [key, `${root.name}/${key}`] } : undefined;
}

async function existsAny(targets: ProbeTarget[], { prober }: Cloud): Promise<boolean> {
  return (await prober.survey().check(targets)).some(({ state }) => state === 'present');
}

const bucketTarget = (physicalId: string) => ({ type: 'AWS::S3::Bucket', physicalId, properties: {} });

/** The CDK's or SAM's own bucket, if the stack's account has it. */
export async function deployBucketOf(stack: Stack, originalText: string, cloud: Cloud): Promise<string | undefined> {
  const { bucket } = (await uploadsOf(stack, originalText, cloud)) ?? {};
  return bucket && (await existsAny([bucketTarget(bucket)], cloud)) ? bucket : undefined;
}

/** Whether the tool uploaded exactly this text, which has then lost nothing. Only keys are listed: no object is read. */
export async function wasUploaded(stack: Stack, originalText: string, cloud: Cloud): Promise<boolean> {
  const uploads = await uploadsOf(stack, originalText, cloud);
  if (!uploads || !(await existsAny([bucketTarget(uploads.bucket)], cloud))) return false;
  const objects = uploads.keys.map((Key) => ({
    type: S3_OBJECT_TYPE,
    physicalId: `s3://${uploads.bucket}/${Key}`,
    properties: { Bucket: uploads.bucket, Key },
  }));
  return existsAny(objects, cloud);
}
