import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { digestOf } from '../../core/model/digest.ts';
import { screened, shownPath } from '../../core/model/shown-values.ts';
import { acceptDifferences } from '../../core/properties/ignore/exceptions.ts';
import { pathsOf, resource, role, useChangingAccount } from './account.ts';

const aws = useChangingAccount();
const compare = (more = {}) => aws.scan({ properties: true, ...more });
const shown = (path, value) => screened(path, { live: JSON.stringify(value) }).live;
const statement = (tests) => ({
  Effect: 'Allow',
  Action: 's3:GetObject',
  Resource: '*',
  Condition: { StringEquals: tests },
});
const guarded = (word) => ({ Statement: [statement({ 'aws:Referer': word, 'aws:SourceVpc': 'vpc-1' })] });
const inline = (word) => ({ Policies: [{ PolicyName: 'site', PolicyDocument: guarded(word) }] });

describe('a value that is not known to be harmless', () => {
  it.each([
    ['PolicyDocument', guarded('hunter2')],
    ['PolicyDocument', JSON.stringify(guarded('hunter2'))],
    ['PolicyDocument', encodeURIComponent(JSON.stringify(guarded('hunter2')))],
    ['Policy', '{"Statement": [{"Condition": "hunter2"'],
    ['Policies.added', inline('hunter2').Policies[0]],
    ['PolicyDocument.Statement.0.Condition.StringLike.aws:UserAgent.1', 'hunter2'],
    ['PolicyDocument', [statement({ 'aws:PrincipalTag/team.Name': 'hunter2', 'sts:ExternalId': 2222 })]],
    ['Conditions.+', { Field: 'query-string', QueryStringConfig: { Values: [{ Key: 'hunter2', Value: 2222 }] } }],
    ['Rules.pass.Statement.ByteMatchStatement.SearchString', 'hunter2'],
    ['RegularExpressionList.0', '^hunter2$'],
    ['DistributionConfig.Origins.site.OriginPath', '/hunter2'],
    ['EventPattern', { detail: { Name: ['hunter2'], pin: [2222] } }],
    ['Description', 'Posts to https://chat.example.com/services/hunter2'],
    ['Targets.job.HttpParameters.QueryStringParameters.Type', 'hunter2'],
    ['SomethingNew', 'hunter2'],
  ])('is hidden at %s', (path, value) => {
    expect(shown(path, value) ?? '').not.toMatch(/hunter2|2222/);
  });

  it('is hidden where it is a part of the path', () => {
    expect(shownPath('Tags.https://example.com/?key=hunter2.Value')).toBe('Tags.https<hidden>');
  });

  it.each([
    ['a read', {}],
    ["CloudFormation's detection", { properties: false, native: true }],
  ])('reaches no report, ticket or record from %s, and the rest of its statement does', async (_, options) => {
    await aws.deploy('App', { Role: role(inline('hunter1')) });
    aws.edit('App', 'Role', inline('hunter2'));
    const report = await compare(options);
    expect(JSON.parse(report.findings[0].differences[0].live)).toMatchObject([
      {
        Action: ['s3:getobject'],
        Condition: { StringEquals: { 'aws:Referer': ['<hidden>'], 'aws:SourceVpc': ['vpc-1'] } },
      },
    ]);
    expect(JSON.stringify([report, aws.writes])).not.toContain('hunter');
  });
});

it.each([
  ['MessageRetentionPeriod', 1209600],
  ['Tags.team.Value', 'Data platform'],
  ['VersioningConfiguration.Status', 'Suspended'],
  ['ManagedPolicyArns.+', 'arn:aws:iam::aws:policy/AdministratorAccess'],
  ['SecurityGroupIngress.+', { CidrIp: '0.0.0.0/0', FromPort: 22, IpProtocol: 'tcp' }],
])('%s is shown in full', (path, value) => {
  expect(shown(path, value)).toBe(JSON.stringify(value));
});

it('screening keeps a value short, and changes nothing the second time', () => {
  const long = fc.array(fc.record({ Name: fc.stringMatching(/^\w{0,200}$/), Other: fc.jsonValue({ maxDepth: 2 }) }));
  fc.assert(
    fc.property(long, (value) => {
      const once = screened('Rules', { live: JSON.stringify(value) });
      expect(once.live?.length).toBeLessThan(800);
      expect(screened('Rules', once)).toEqual(once);
    }),
    { seed: 1 },
  );
});

describe('what an earlier version stored', () => {
  it.each([
    ['whole', JSON.stringify([statement({ 'aws:Referer': 'hunter2' })])],
    ['cut short', '[{"Condition":{"StringEquals":{"aws:Referer":["hunter2…'],
  ])('no longer shows a secret that it holds %s', async (_, live) => {
    await aws.deploy('App', { Role: role(inline('one')) });
    aws.edit('App', 'Role', inline('two'));
    await compare();
    const { store } = aws.ports;
    for (const partition of ['findings', 'tickets']) {
      const [{ id, body }] = (await store.list(partition)).items;
      const old = JSON.stringify(JSON.parse(body), (key, value) => (key === 'live' ? live : value));
      expect(old).toContain('hunter2');
      await store.put(partition, id, old);
    }
    const records = [await aws.stored(), await aws.tickets()];
    expect(records).toMatchObject([[{ verdict: 'modified' }], [{ items: [{ logicalId: 'Role' }] }]]);
    expect(JSON.stringify(records)).not.toContain('hunter2');
  });

  it('still excuses a value that was accepted while it was shown', async () => {
    await aws.deploy('App', { Alarm: resource('SNS::Topic', { KmsMasterKeyId: 'one' }) });
    aws.edit('App', 'Alarm', { KmsMasterKeyId: 'two' });
    const [finding] = (await compare()).findings;
    const path = 'KmsMasterKeyId';
    const fingerprint = digestOf([digestOf([finding.stackId, 'Alarm', path]), ['"one"', '"two"']]).slice(0, 16);
    expect(finding.differences[0].fingerprint).not.toBe(fingerprint);
    const terms = { approver: 'on-call', reason: 'Meant', expiresAt: '2999-01-01T00:00:00.000Z' };
    await acceptDifferences(finding, [{ path, fingerprint }], terms, aws.ports.store);
    expect(pathsOf(await compare())).toEqual([]);
  });
});
