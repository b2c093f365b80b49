import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AwsV4Signer } from 'aws4fetch';
import { dynamoStore } from '../../adapters/store/dynamo-store.ts';
import { deployAssembly } from '../../sandbox/runtime/assembly.ts';
import { DEFAULT_ACCOUNT, DEFAULT_REGION, ORGANIZATION_ID } from '../../sandbox/world.ts';
import { synthesizedService } from '../../scripts/demo/assembly.ts';
import { deployHub } from '../../scripts/demo/hub.ts';

export const MEMBER_ACCOUNT = '222222222222';
export const OTHER_REGION = 'eu-west-1';
const APPROVER_ROLE = `arn:aws:iam::${DEFAULT_ACCOUNT}:role/teams/Approver`;

/** Each configuration costs a synthesis of some seconds, so share this one where you can. The account's admin approves. */
export const USUAL_CONFIG = {
  organization: { id: ORGANIZATION_ID },
  accounts: [MEMBER_ACCOUNT],
  regions: [DEFAULT_REGION, OTHER_REGION],
  stacks: { exclude: ['Unwedge*', 'Scratch*'] },
  quotaShare: 1,
  approvers: [`arn:aws:iam::${DEFAULT_ACCOUNT}:user/admin`, APPROVER_ROLE],
  repair: { enabled: true },
};

/** The path of a synthesized template: `Unwedge` or `UnwedgeMember`. */
export async function templatePath(stack, config = USUAL_CONFIG) {
  return join(await synthesizedService(config), `${stack}.template.json`);
}

export const templateOf = async (stack, config?) => JSON.parse(readFileSync(await templatePath(stack, config), 'utf8'));

/** Deploys the synthesized hub into the sandbox's default account and region, and gives the means to drive it. */
export async function deployService(sandbox, config = USUAL_CONFIG, synthesize = synthesizedService) {
  const assembly = await synthesize(config);
  const { url, ...hub } = await deployHub(sandbox, assembly);

  /** A signed request, by default as the admin. A string body is sent as it is. `credentials: null` sends it unsigned. */
  async function request(method, path, body?, { credentials = sandbox.connection().credentials } = {}) {
    const init = { method, body: typeof body === 'string' ? body : JSON.stringify(body) };
    const signing = { ...credentials, ...init, url: url + path, service: 'execute-api', region: DEFAULT_REGION };
    const response = await fetch(url + path, credentials ? await new AwsV4Signer(signing).sign() : init);
    return { status: response.status, type: response.headers.get('content-type'), body: await response.json() };
  }

  /** Every item of a list, across its pages. */
  async function list(path) {
    const items = [];
    let cursor;
    do {
      const next = cursor ? `${path.includes('?') ? '&' : '?'}cursor=${cursor}` : '';
      const { status, body } = await request('GET', path + next);
      if (status !== 200) throw new Error(`GET ${path}: ${JSON.stringify(body)}`);
      items.push(...body.items);
      cursor = body.next;
    } while (cursor);
    return items;
  }

  const invocationsOf = (part) => sandbox.runtime.invocations.filter(({ logicalId }) => logicalId?.includes(part));

  return {
    ...hub,
    url,
    request,
    list,
    invocationsOf,
    store: dynamoStore(hub.outputs.TableName, sandbox.connection()),

    /** Deploys, or updates, the member template. */
    async enrol(account, region = DEFAULT_REGION, parameters = {}) {
      const all = { HubAccount: DEFAULT_ACCOUNT, HubRegion: DEFAULT_REGION, ...parameters };
      const options = { stacks: ['UnwedgeMember'], account, region, parameters: all };
      return (await deployAssembly(sandbox, assembly, options)).UnwedgeMember;
    },

    /** Asks for a scan, waits, and gives its record. */
    async scan(scope = {}) {
      const { status, body } = await request('POST', '/scans', scope);
      if (status !== 202) throw new Error(`POST /scans: ${JSON.stringify(body)}`);
      await sandbox.settle();
      return (await request('GET', `/scans/${body.id}`)).body;
    },

    /** The same verb for every item of a ticket. */
    consent(ticket, verb, more = {}, options?) {
      const remediate = ticket.items.map(({ consentName }) => ({ name: consentName, verb }));
      return request('POST', `/tickets/${ticket.digest}/consents`, { remediate, ...more }, options);
    },

    /** The changes that reached the SNS topic, oldest first. */
    changes: () => sandbox.runtime.published.map(({ Message }) => JSON.parse(Message).detail),

    /** Ends the running invocations of a function, such as `ScanWorker` or `RepairStep`, as a crash would. */
    kill: (part) => sandbox.runtime.killInvocations(({ logicalId }) => logicalId?.includes(part)),
  };
}
