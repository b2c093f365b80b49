import { describe, expect, it } from 'vitest';
import { SCAN_ACTIONS } from '../../core/scan/permissions.ts';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';

const aws = useAccount();
const SECRET = 'hunter2-never-shown';
const READS_A_VALUE =
  /^(Batch)?Get(SecretValue|Parameter|Parameters|ParametersByPath|ParameterHistory|LogEvents)$|Decrypt|HeadObject/;

/** A stack with a secret in every place that can hold one, deletions, and a failed deploy that quotes the secret. */
async function deployAndBreak() {
  await aws.deploy('Shared', {
    Token: r.secret({ Name: 'token', SecretString: SECRET }),
    Name: r.parameter({ Name: '/name', Value: SECRET }),
  });
  const sections = {
    Parameters: { Hidden: { Type: 'String', NoEcho: true }, Plain: { Type: 'String' } },
    Outputs: { Leak: { Value: { Ref: 'Plain' } }, Url: { Value: { Ref: 'Jobs' }, Export: { Name: 'url' } } },
  };
  const Variables = {
    A: SECRET,
    B: { Ref: 'Hidden' },
    C: '{{resolve:secretsmanager:token}}',
    D: '{{resolve:ssm:/name}}',
  };
  const Resources = {
    Role: r.role(),
    Handler: r.lambda({ Environment: { Variables } }),
    Key: r.key({ Description: SECRET }),
    Jobs: r.queue(),
    Orders: r.table(),
    Files: r.bucket(),
    Logs: r.logGroup(),
    Signal: { Type: 'AWS::CloudFormation::WaitConditionHandle' },
    Reports: r.workGroup({ Description: SECRET }),
    Child: aws.nested({ News: r.topic({ DisplayName: SECRET }) }),
  };
  const options = { sections, parameters: { Hidden: SECRET, Plain: SECRET } };
  const { ids } = await aws.deploy('App', Resources, options);
  aws.controls.fail({
    logicalId: 'Extra',
    action: 'create',
    reason: `Value ${SECRET} not found (HandlerErrorCode: ${SECRET})`,
  });
  await aws.deploy('App', { ...Resources, Extra: r.topic() }, options);
  await aws.remove('App', 'Key', { soft: true });
  for (const logicalId of ['Jobs', 'Orders', 'Handler']) await aws.remove('App', logicalId);
  return { presignedUrl: ids.Signal };
}

describe('detection changes nothing, and never asks for a secret value or stored data', () => {
  it('makes no call that writes, reads a value or touches data', async () => {
    await deployAndBreak();
    const before = structuredClone(aws.region.resources.all());
    const calls = await aws.callsOf(async () => [await aws.scan(), await aws.scan({ stacks: ['App'] })]);
    expect(new Set(calls.map(({ service }) => service)).size).toBeGreaterThan(10);
    const forbidden = calls.filter(
      ({ write, dataPlane, operation }) => write || dataPlane || READS_A_VALUE.test(operation),
    );
    expect(forbidden.map(({ operation }) => operation)).toEqual([]);
    expect(structuredClone(aws.region.resources.all())).toEqual(before);

    const own = calls.filter(({ service }) => service === 'cloudformation' || service === 'cloudtrail');
    expect(SCAN_ACTIONS).toEqual(
      expect.arrayContaining(own.map(({ service, operation }) => `${service}:${operation}`)),
    );
  });

  it('keeps the secrets that it could not help seeing out of its report and its store', async () => {
    const { presignedUrl } = await deployAndBreak();
    const report = await aws.scan();
    expect(report).toMatchObject({ findings: { length: 4 }, failures: { length: 1 } });
    expect(aws.writes.length).toBeGreaterThan(3);
    expect(JSON.stringify([report, aws.writes])).not.toContain(SECRET);
    expect(JSON.stringify([report, aws.writes])).not.toContain(presignedUrl);
  });
});
