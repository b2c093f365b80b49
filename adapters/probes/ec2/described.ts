import type { EC2Client, Filter } from '@aws-sdk/client-ec2';
import { firstOf, pagedByNextToken } from '../../aws/paging.ts';
import { gone, PRESENT, type ProbeAnswer } from '../runner/answer.ts';
import { type Batch, type ListedEntry, listOf } from '../runner/bulk.ts';
import type { Probe } from '../runner/declaration.ts';
import type { ProbedResource } from '../runner/probed-resource.ts';

export const ec2Id = (prefix: string) => new RegExp(`^${prefix}-(?:[\\da-f]{8}|[\\da-f]{17})$`);

export interface Query {
  Filters?: Filter[];
  MaxResults?: number;
  NextToken?: string;
}

/** How one of EC2's Describe calls is asked and what it answers. */
export interface Describe<Reply extends object> {
  call: string;
  /** The filter that takes ids, if any. One missing id fails a list of ids, whereas a filter just leaves it out. */
  filter?: string;
  /** The largest page; 1,000 unless given. */
  pageSize?: number;
  goneOn: string[];
  send(aws: EC2Client, query: Query, ids?: string[]): Promise<Reply>;
  /** A resource under its id, and what it holds under `id|child`. */
  sightings(reply: Reply): ListedEntry[] | undefined;
}

type Reads = Pick<Probe<EC2Client>, 'call' | 'goneOn' | 'read' | 'key' | 'list' | 'batch'>;

export interface Described {
  /** The reads of the resource itself, or with `key`, of something that it holds. */
  reads(key?: (subject: ProbedResource) => string): Reads;
  /** The reads of a subnet's association with what `property` names. It is sighted by its id and by its subnet. */
  association(property: string, prefix: string): Reads & { needs: string[] };
}

const ownerOf = (key: string) => key.replace(/\|.*/, '');

export function described<Reply extends object>(describe: Describe<Reply>): Described {
  const { call, filter, pageSize = 1000, goneOn, send, sightings } = describe;
  const pages = (aws: EC2Client, query: Query, ids?: string[]) =>
    pagedByNextToken((NextToken) => send(aws, { ...query, NextToken }, ids));
  const list = listOf(call, (aws: EC2Client) => pages(aws, { MaxResults: pageSize }), sightings);
  const batch: Batch<EC2Client> = {
    call,
    size: 200,
    async read(aws, keys) {
      const Values = [...new Set(keys.map(ownerOf))];
      return sightings(await send(aws, { Filters: [{ Name: filter, Values }] })) ?? [];
    },
  };

  async function readOwner(aws: EC2Client, id: string): Promise<Map<string | undefined, ProbeAnswer>> {
    const shown = await firstOf(pages(aws, {}, [id]), (page) =>
      sightings(page)?.length ? sightings(page) : undefined,
    );
    return new Map(shown?.map((sighting) => (typeof sighting === 'object' ? sighting : [sighting, PRESENT])));
  }

  const reads: Described['reads'] = (key = ({ id }) => id) => ({
    call,
    goneOn,
    key,
    list,
    batch: filter ? batch : undefined,
    async read(aws, subject) {
      const wanted = key(subject);
      const shown = await subject.share(aws, readOwner, ownerOf(wanted));
      return shown.get(wanted) ?? gone('does not show it');
    },
  });

  function association(property: string, prefix: string) {
    const holderOf = ({ text }: ProbedResource) => text(property, ec2Id(prefix));
    const byId = reads((subject) => `${holderOf(subject)}|${subject.id}`);
    const bySubnet = reads((subject) => `${holderOf(subject)}|${subject.text('SubnetId', ec2Id('subnet'))}`);
    async function read(aws: EC2Client, subject: ProbedResource) {
      const reading = await byId.read(aws, subject);
      const hasStandIn = reading.state === 'gone' && (await bySubnet.read(aws, subject)).state === 'present';
      return hasStandIn
        ? gone('shows another association in its place, which a deploy may need removed first')
        : reading;
    }
    return { ...byId, needs: [property, 'SubnetId'], read };
  }

  return { reads, association };
}

/** The facts of most EC2 types: an id that EC2 generates, and no data. */
export function generated(prefix: string, deletedBy: Probe<EC2Client>['deletedBy']) {
  return { id: ec2Id(prefix), idIsNeverReissued: true, deletedBy };
}
