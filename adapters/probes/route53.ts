import {
  GetHostedZoneCommand,
  ListResourceRecordSetsCommand,
  type ListResourceRecordSetsRequest,
  paginateListHostedZones,
  Route53Client,
  type RRType,
} from '@aws-sdk/client-route-53';
import { allOf, firstOf, paged } from '../aws/paging.ts';
import {
  answers,
  gone,
  goneOn,
  onAllOf,
  onAnyOf,
  PRESENT,
  type ProbeAnswer,
  presentIf,
  secondCall,
} from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService, OPAQUE_ID } from './runner/declaration.ts';
import type { ProbedResource, Properties } from './runner/probed-resource.ts';

const ZONE_ID = /^(?:\/hostedzone\/)?([A-Z\d]{8,32})$/;
const DNS_NAME = /^(?:[\w.*-]|\\[0-3][0-7]{2})+$/;
// A group with more is cheaper to look for in the whole zone, which takes one call for 300 records.
const FEW_RECORDS = 3;
const RECORD_FIELDS = ['HostedZoneId', 'HostedZoneName', 'Name', 'Type', 'SetIdentifier'];

/** Route 53 answers in lower case, with a final dot, and with octal escapes such as `\052` for a star. */
function canonical(name = ''): string {
  const unescaped = name.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
  return unescaped.toLowerCase().replace(/\.$/, '');
}

const keyOf = (name?: string, type?: string, setIdentifier = '') => `${canonical(name)}|${type}|${setIdentifier}`;

const declaredKey = ({ text, optionalText }: Properties) =>
  keyOf(text('Name', DNS_NAME), text('Type', /^[A-Z]+$/), optionalText('SetIdentifier', OPAQUE_ID));

type Start = Omit<ListResourceRecordSetsRequest, 'HostedZoneId'>;

async function* recordPages(aws: Route53Client, HostedZoneId: string, first: Start = {}) {
  const pages = paged(
    (start: Start = first) => aws.send(new ListResourceRecordSetsCommand({ HostedZoneId, ...start })),
    ({ IsTruncated, NextRecordName, NextRecordType, NextRecordIdentifier }) =>
      IsTruncated
        ? {
            StartRecordName: NextRecordName,
            StartRecordType: NextRecordType,
            StartRecordIdentifier: NextRecordIdentifier,
          }
        : undefined,
  );
  for await (const page of pages) yield page.ResourceRecordSets?.map((it) => keyOf(it.Name, it.Type, it.SetIdentifier));
}

const allRecords = (aws: Route53Client, zoneId: string) => allOf(recordPages(aws, zoneId), (keys) => keys);

const zonePages = (client: Route53Client) => paginateListHostedZones({ client }, {});
const allZones = (aws: Route53Client) => allOf(zonePages(aws), (page) => page.HostedZones);
const bareId = (id = '') => id.replace('/hostedzone/', '');

/** A public and a private zone can share a name. */
async function zonesOf(aws: Route53Client, subject: ProbedResource, record: Properties): Promise<string[]> {
  const holder = record.has('HostedZoneId') || record.has('HostedZoneName') ? record : subject;
  if (holder.has('HostedZoneId')) return [holder.text('HostedZoneId', ZONE_ID)];
  const name = canonical(holder.text('HostedZoneName', DNS_NAME));
  const zones = await secondCall('Route 53 ListHostedZones', subject.share(aws, allZones));
  return zones.filter((zone) => canonical(zone.Name) === name).map((zone) => bareId(zone.Id));
}

async function readRecord(
  aws: Route53Client,
  subject: ProbedResource,
  record: Properties,
  isOneOfMany = false,
): Promise<ProbeAnswer> {
  const key = declaredKey(record);
  const start = {
    StartRecordName: record.text('Name', DNS_NAME).toLowerCase(),
    StartRecordType: key.split('|')[1] as RRType,
  };
  async function readIn(zoneId: string) {
    const nearby = isOneOfMany ? [] : await firstOf(recordPages(aws, zoneId, start), (keys) => keys);
    // Absence does not rest on knowing Route 53's sort order: it takes the whole zone.
    return nearby?.includes(key) ? PRESENT : presentIf((await subject.share(aws, allRecords, zoneId)).includes(key));
  }
  const zones = await zonesOf(aws, subject, record);
  if (zones.length === 0) return gone('has no zone to ask: ListHostedZones shows none of that name');
  return onAnyOf(zones, (zoneId) => readIn(zoneId).catch(goneOn('NoSuchHostedZone')));
}

const records = {
  actions: ['route53:ListResourceRecordSets', 'route53:ListHostedZones'],
  deletedBy: { ChangeResourceRecordSets: 'changeBatch.changes.resourceRecordSet.name' },
  id: OPAQUE_ID,
  call: 'ListResourceRecordSets',
};

export const service = defineService<Route53Client>({
  client: Route53Client,
  eventSource: 'route53.amazonaws.com',
  probes: {
    'AWS::Route53::HostedZone': {
      idIsNeverReissued: true,
      deletedBy: { DeleteHostedZone: 'id' },
      id: ZONE_ID,
      call: 'GetHostedZone',
      goneOn: ['NoSuchHostedZone'],
      read: (aws, { id }) => answers(aws.send(new GetHostedZoneCommand({ Id: id }))),
      list: listOf('ListHostedZones', zonePages, (page) => page.HostedZones?.map((zone) => bareId(zone.Id))),
    },
    'AWS::Route53::RecordSet': {
      ...records,
      needs: RECORD_FIELDS,
      read: (aws, subject) => readRecord(aws, subject, subject),
      key: (subject) => (subject.has('HostedZoneId') ? declaredKey(subject) : undefined),
      parent: ({ text }) => text('HostedZoneId', ZONE_ID),
      list: listOf('ListResourceRecordSets', recordPages, (keys) => keys),
    },
    'AWS::Route53::RecordSetGroup': {
      ...records,
      needs: ['HostedZoneId', 'HostedZoneName', ...RECORD_FIELDS.map((field) => `RecordSets.${field}`)],
      async read(aws, subject) {
        const members = subject.objects('RecordSets');
        return onAllOf(members, (record) => readRecord(aws, subject, record, members.length > FEW_RECORDS));
      },
    },
  },
});
