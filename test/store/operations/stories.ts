import * as t from '../../support/repair/templates.ts';

// A replay maps physical ids, so whatever else would be generated, such as the name inside an ARN, is declared here.
const table = (properties = {}) => t.table({ TableName: 'orders', ...properties });
const outputs = (values) => ({
  Outputs: Object.fromEntries(Object.entries(values).map(([key, Value]) => [key, { Value }])),
});
const forgetTable = (Resources, rest?) => ({
  template: t.templateOf({ Table: table(), ...Resources }, rest),
  deleted: ['Table'],
  verbs: { Table: 'forget' },
});
const keyPair = {
  template: t.templateOf({ Key: t.key({}, t.RETAIN), Alias: t.alias() }),
  pending: ['Key'],
  deleted: ['Alias'],
};
const functionStack = (Timeout) =>
  t.templateOf({
    Role: t.role({ RoleName: 'worker' }),
    Function: t.lambdaFunction({ FunctionName: 'work', Timeout }),
  });
const deny = { Version: '2012-10-17', Statement: [{ Effect: 'Deny', Action: 's3:*', Resource: '*' }] };

/** Repairs that a release is recorded in the middle of. `readers` leave the source along with what is forgotten. */
export const STORIES = {
  'forget a table': forgetTable({}),
  'forget a table that an Output reads': forgetTable({}, outputs({ TableArn: t.arnOf('Table') })),
  'forget a table that a live resource reads': {
    ...forgetTable({ Reader: t.parameter({ Name: '/orders', Value: t.arnOf('Table') }) }),
    readers: ['Reader'],
  },
  'forget two, of which an Output reads one': {
    ...forgetTable({ Bucket: t.bucket({ BucketName: 'uploads' }) }, outputs({ TableName: t.ref('Table') })),
    deleted: ['Table', 'Bucket'],
    verbs: { Table: 'forget', Bucket: 'forget' },
  },
  'forget now': { ...forgetTable({}, outputs({ TableArn: t.arnOf('Table') })), converge: 'now' },
  'forget a key and its alias': { ...keyPair, verbs: { Key: 'forget', Alias: 'forget' } },
  'restore a key and recreate its alias': { ...keyPair, verbs: { Key: 'restore', Alias: 'recreate' } },
  'recreate a role and a bucket': {
    template: t.templateOf({
      Role: t.role({ RoleName: 'worker', Policies: [{ PolicyName: 'guard', PolicyDocument: deny }] }),
      Bucket: t.bucket({ BucketName: 'uploads', VersioningConfiguration: { Status: 'Enabled' } }),
    }),
    deleted: ['Role', 'Bucket'],
    verbs: { Role: 'recreate', Bucket: 'recreate' },
  },
  'forget two and redeploy a third': {
    template: t.templateOf(
      { Table: table(), Bucket: t.bucket({ BucketName: 'uploads' }), Key: t.key() },
      outputs({ TableName: t.ref('Table'), KeyId: t.ref('Key') }),
    ),
    deleted: ['Table', 'Bucket', 'Key'],
    verbs: { Table: 'forget', Bucket: 'forget', Key: 'recreate' },
  },
  'forget a function in a failed rollback': {
    template: functionStack(3),
    deleted: ['Function'],
    thenDeploy: functionStack(9),
    status: 'UPDATE_ROLLBACK_FAILED',
    verbs: { Function: 'forget' },
  },
  'accept one change and revert another': {
    template: t.templateOf({
      Alerts: t.topic({ TopicName: 'alerts', DisplayName: 'alerts' }),
      Orders: t.topic({ TopicName: 'orders', DisplayName: 'orders' }),
    }),
    modified: { Alerts: { DisplayName: 'paging' }, Orders: { DisplayName: 'by hand' } },
    verbs: { Alerts: 'accept', Orders: 'revert' },
    reason: 'Renamed for the pager',
  },
};
