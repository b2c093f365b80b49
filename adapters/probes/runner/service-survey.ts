import type { Presence, ProbeTarget } from '../../../core/model/ports/prober.ts';
import { quotaOf } from '../../../core/model/quotas.ts';
import { isAfter } from '../../../core/stacks/written.ts';
import type { AwsSession } from '../../aws/session.ts';
import { goneOn, NotProbeable, type Present } from './answer.ts';
import { createBulkReader, type Group } from './bulk-reader.ts';
import type { Probe, Service } from './declaration.ts';
import type { Demand } from './demand.ts';
import { createSharing, type ProbedResource, probedResourceOf } from './probed-resource.ts';
import type { Proofs } from './proofs.ts';
import { createReadQueue } from './read-queue.ts';

export type SdkClient = ReturnType<AwsSession['client']>;

/** Answers one check's targets of one route, in order. Never rejects. */
export type ServiceSurvey = (targets: ProbeTarget[]) => Promise<Presence[]>;

type ProbeOf = Probe<SdkClient>;

/** Without `demand`, nothing is read in bulk. */
export function surveyService(service: Service<SdkClient>, session: AwsSession, demand?: Demand): ServiceSurvey {
  const aws = session.client(service.client);
  const { serviceId } = aws.config;
  const route = createReadQueue();
  const readBulk = demand && createBulkReader(aws, serviceId, demand);

  function readSingly(probe: ProbeOf, subject: ProbedResource, { gate }: ProbeTarget): Promise<Presence> {
    const call = `${serviceId} ${probe.call}`;
    async function read(): Promise<Presence> {
      const reading = await probe.read(aws, subject).catch(goneOn(...probe.goneOn));
      if (reading.state !== 'present') return { ...reading, evidence: `${call} ${reading.evidence}` };
      return reading.partlyGone ? { ...reading, partlyGone: `${call} ${reading.partlyGone}` } : reading;
    }
    return route.read(call, quotaOf(serviceId, probe.call).name, read, gate);
  }

  return (targets) => {
    const share = createSharing();
    const groups = new Map<unknown, Map<string, { group: Group<SdkClient>; proofs: Promise<Proofs> }>>();

    async function proveInBulk(probe: ProbeOf, subject: ProbedResource): Promise<Present | undefined> {
      const source = probe.list ?? probe.batch;
      if (!readBulk || !source || route.isStopped()) return undefined;
      const key = probe.key ? probe.key(subject) : subject.id;
      if (key === undefined) return undefined;
      const parent = probe.parent?.(subject) ?? '';
      const byParent = groups.get(source) ?? new Map();
      if (!byParent.has(parent)) {
        const group = { call: probe.call, list: probe.list, batch: probe.batch, parent, keys: [] };
        // Starts on the next tick, when every target of this check has joined its group.
        groups.set(source, byParent.set(parent, { group, proofs: Promise.resolve(group).then(readBulk) }));
      }
      const { group, proofs } = byParent.get(parent);
      group.keys.push(key);
      return (await proofs).get(key);
    }

    async function answer(target: ProbeTarget): Promise<Presence> {
      const probe = service.probes[target.type];
      if (!probe) return { state: 'not-read', cause: 'unsupported-type' };
      try {
        const subject = probedResourceOf(target, probe.id, session, share);
        const proof = target.singly ? undefined : await proveInBulk(probe, subject);
        return proof && !isAfter(proof.changedAt, target.written?.at)
          ? proof
          : await readSingly(probe, subject, target);
      } catch (error) {
        return { state: 'not-read', cause: error instanceof NotProbeable ? error.reason : 'unresolved-identifier' };
      }
    }

    return Promise.all(targets.map(answer));
  };
}
