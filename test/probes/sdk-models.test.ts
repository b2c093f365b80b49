import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { S3_OBJECT_TYPE } from '../../core/catalog/facts.ts';
import { readDeclarations } from '../../scripts/generate/own-types.ts';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

/** The SDK's documentation of one operation of a probe's service. Throws if there is no such operation. */
function docsOf(service, operation) {
  const source = read(`adapters/probes/${service === 'ec2' ? 'ec2/described' : service}.ts`);
  const [client] = /@aws-sdk\/client-[\w-]+/.exec(source);
  const text = read(`node_modules/${client}/dist-types/commands/${operation}Command.d.ts`);
  const input = text.slice(text.indexOf('const input ='), text.indexOf('const command ='));
  return {
    errors: [...text.matchAll(/@throws \{@link (\w+)/g)].map(([, name]) => name),
    members: [...input.matchAll(/^ \* {3}(\w+):/gm)].map(([, name]) => name.toLowerCase()),
  };
}

// EC2 models no error at all. These are codes from its and S3's lists of error responses, which the models leave out.
const UNMODELLED = {
  GetBucketPolicy: ['NoSuchBucketPolicy', 'NoSuchBucket'],
  DescribeSecurityGroups: ['VPCIdNotSpecified'],
};
// CloudTrail records the names that these members have on the wire.
const WIRE_NAMES = {
  bucketName: 'bucket',
  flowLogId: 'flowlogids',
  instancesSet: 'instanceids',
  vpcEndpointId: 'vpcendpointids',
};

const declarations = (await readDeclarations()).filter(({ type }) => type !== S3_OBJECT_TYPE);

describe.each(declarations)('$type', ({ service, probe }) => {
  it('takes for "gone" only errors that its call is documented to throw', () => {
    const known = [...docsOf(service, probe.call).errors, ...(UNMODELLED[probe.call] ?? [])];
    const isKnown = (name) => known.includes(name) || (service === 'ec2' && /^\w+\.?NotFound$/.test(name));
    expect(probe.goneOn.filter((name) => !isKnown(name))).toEqual([]);
  });

  it('is deleted by operations that exist, under members of their input', () => {
    for (const [operation, paths] of Object.entries(probe.deletedBy)) {
      const keys = [paths].flat().map((path) => path.split('.')[0]);
      const members = keys.map((key) => WIRE_NAMES[key] ?? key.toLowerCase());
      expect(docsOf(service, operation).members).toEqual(expect.arrayContaining(members));
    }
  });
});
