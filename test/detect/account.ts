import { CloudFormationClient, DeleteStackCommand } from '@aws-sdk/client-cloudformation';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { isoNow } from '../../core/model/ports/clock.ts';
import { listFindings } from '../../core/records/findings.ts';
import { listTickets } from '../../core/records/tickets.ts';
import { scan } from '../../core/scan/scan.ts';
import { seedStack } from '../../sandbox/cloudformation/seed.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { openProduct } from '../support/product.ts';
import { deleteOutOfBand, deploy, steer, uploadTemplate } from '../support/stacks.ts';

/** One simulated account, emptied before each test, with the product pointed at it. */
export function useAccount(worldOptions = {}) {
  const templates = new Map();
  const aws = {
    sandbox: undefined,
    ports: undefined,
    /** Everything that the product has put in its store or removed from it. */
    writes: [],
    get faults() {
      return aws.sandbox.faults;
    },
    get region() {
      return aws.sandbox.world.region();
    },
    get controls() {
      return steer(aws.sandbox);
    },
    client: (Client) => new Client({ ...aws.sandbox.connection(), forcePathStyle: true }),

    async deploy(name, Resources, { sections, ...options } = {}) {
      templates.set(name, { Resources, sections });
      const { physicalIds, ...state } = await deploy(aws.sandbox, name, { ...sections, Resources }, options);
      return { ...state, ids: physicalIds };
    },
    lastTemplate: (name) => templates.get(name),
    /** Deploys the stack's last template again, with these properties laid over one resource's. */
    change(name, logicalId, Properties) {
      const { Resources, sections } = templates.get(name);
      const changed = { ...Resources[logicalId], Properties: { ...Resources[logicalId].Properties, ...Properties } };
      return aws.deploy(name, { ...Resources, [logicalId]: changed }, { sections });
    },
    async seed(count, Resources) {
      const names = Array.from({ length: count }, (_, index) => `Fleet${String(index).padStart(3, '0')}`);
      for (const name of names) await seedStack(aws.region, name, { Resources });
      return names;
    },
    async deleteStack(StackName) {
      await aws.client(CloudFormationClient).send(new DeleteStackCommand({ StackName }));
      await aws.sandbox.settle();
    },
    remove: (name, logicalId, options) => deleteOutOfBand(aws.sandbox, name, logicalId, options),
    /** Removes the resource, and gives the function that puts the very same one back. */
    hide(type, physicalId) {
      const resource = aws.region.resources.remove(type, physicalId);
      return () => aws.region.resources.put(resource);
    },
    nested: (Resources) => ({
      Type: 'AWS::CloudFormation::Stack',
      Properties: { TemplateURL: uploadTemplate(aws.sandbox, { Resources }) },
    }),
    /** Moves AWS's clock alone, which starts ten minutes behind the product's. */
    pass: (seconds) => aws.sandbox.world.clock.advance(seconds * 1000),

    scan: (request = {}) => scan(request, aws.ports),
    stored: async () => (await listFindings(aws.ports.store, { limit: 1000 }, isoNow(aws.ports.clock))).findings,
    tickets: async () => (await listTickets({}, aws.ports)).items,
    async callsOf(work) {
      const before = aws.sandbox.calls.length;
      await work();
      return aws.sandbox.calls.slice(before);
    },
  };

  beforeAll(async () => {
    aws.sandbox = await startSandbox(worldOptions);
  });
  beforeEach(async () => {
    aws.sandbox.reset();
    aws.writes = [];
    const ports = await openProduct(aws.sandbox, { connection: { maxAttempts: 1 } });
    const noted = (method) => (partition, id, body, options) => {
      aws.writes.push({ method, partition, id, body });
      return ports.store[method](partition, id, body, options);
    };
    aws.ports = { ...ports, store: { ...ports.store, put: noted('put'), delete: noted('delete') } };
  });
  afterAll(() => aws.sandbox.close());
  return aws;
}

/** `verdict path/logicalId` for each finding, in order of text. */
export const verdictsOf = (found) =>
  (found.findings ?? found).map(({ verdict, stackPath, logicalId }) => `${verdict} ${stackPath}/${logicalId}`).sort();

export const gapsOf = ({ notChecked }) =>
  notChecked.map(({ cause, stackPath, logicalId }) => `${cause} ${stackPath}/${logicalId}`).sort();
