import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { OWN_TYPES } from '../../core/catalog/own-types.generated.ts';
import { REGISTRY_TYPES } from '../../core/catalog/registry-types.generated.ts';
import { storesData } from '../../core/catalog/stored-data.ts';
import { HOLD_DATA, HOLD_NO_DATA } from '../../core/catalog/type-lists.generated.ts';
import { arnOf, descriptionOf, typesWith } from '../../core/catalog/types.ts';

const root = new URL('../../', import.meta.url);
const sources = ['core', 'adapters']
  .flatMap((folder) => readdirSync(new URL(folder, root), { recursive: true }).map((file) => `${folder}/${file}`))
  .filter((file) => file.endsWith('.ts') && !file.includes('.generated.'))
  .map((file) => ({ file, text: readFileSync(new URL(file, root), 'utf8') }));

const published = [...REGISTRY_TYPES].flatMap(([service, names]) =>
  names.split(' ').map((name) => `${service}::${name.split('=')[0]}`),
);

// Other code has rules about these too: a template's SSM parameters, a function's code, a role's policies.
const WIDELY_KNOWN = [
  'AWS::DynamoDB::Table',
  'AWS::IAM::Role',
  'AWS::KMS::Alias',
  'AWS::Lambda::Function',
  'AWS::S3::Bucket',
  'AWS::ECR::Repository',
  'AWS::SSM::Parameter',
];

it.each(typesWith('recreate').filter((type) => !WIDELY_KNOWN.includes(type)))(
  'names %s in at most four files',
  (type) => {
    const files = sources.filter(({ text }) => new RegExp(`${type}\\b`).test(text)).map(({ file }) => file);
    expect(files.length).toBeGreaterThan(0);
    expect(files.length, files.join(', ')).toBeLessThanOrEqual(4);
  },
);

it('says of every probed type but a stack whether it holds data, and of none both', () => {
  expect([...OWN_TYPES.keys()].filter((type) => storesData(type) === 'maybe')).toEqual(['AWS::CloudFormation::Stack']);
  expect(published.filter((type) => HOLD_DATA.test(type) && HOLD_NO_DATA.test(type))).toEqual([]);
});

it('knows the ARN of every type whose backups it lists', () => {
  const place = { partition: 'aws', account: '111111111111', region: 'eu-west-1' };
  expect(typesWith('backups').filter((type) => !arnOf(type, 'name', place).endsWith('name'))).toEqual([]);
});

it('hangs attachments only on types that are recreated by name', () => {
  const hosts = typesWith('hangsOn').map((type) => descriptionOf(type).hangsOn.host);
  expect(typesWith('recreate')).toEqual(expect.arrayContaining(hosts));
});

it.each(['AWS::ApiGateway::Model', 'AWS::Glue::Job', 'AWS::Pipes::Pipe', 'Custom::S3BucketNotifications'])(
  'knows that %s holds no data, although it has no probe',
  (type) => expect([OWN_TYPES.has(type), storesData(type)]).toEqual([false, 'no']),
);

it.each([
  'Custom::S3AutoDeleteObjects',
  'Custom::LogRetention',
  'Custom::S3BucketNotificationsAndMore',
  'AWS::New::Thing',
])('takes it that deleting %s can destroy data', (type) => expect(storesData(type)).toBe('maybe'));

it('lists only published types as holding no data', () => {
  const listed = readdirSync(new URL('core/catalog/services', root)).map(
    (file) => import(`../../core/catalog/services/${file}`),
  );
  const expand = (word) => word.match(/[^:(|)]+(?=[|)]|$)/g).map((name) => word.replace(/[^:]+$/, name));
  return expect(
    Promise.all(listed).then((services) =>
      services
        .flatMap(({ holdNoData = '' }) => holdNoData.match(/AWS::\S+/g) ?? [])
        .flatMap(expand)
        .filter((type) => !published.includes(type)),
    ),
  ).resolves.toEqual([]);
});
