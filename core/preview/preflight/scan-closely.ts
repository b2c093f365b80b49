import { factsOf } from '../../catalog/facts.ts';
import { storesData } from '../../catalog/stored-data.ts';
import type { Prober } from '../../model/ports/prober.ts';
import { discardingWrites, type Store } from '../../model/ports/store.ts';
import { scan } from '../../scan/scan.ts';
import type { ScanPorts, ScanRequest } from '../../stacks/scan-request.ts';
import type { DeployEffect } from './foresee.ts';
import { type RationTerms, rationReads } from './ration.ts';

/** Scans with everything that the deploy may delete as a suspect, since a list of names cannot show a namesake. */
export async function scanClosely(
  request: ScanRequest,
  effects: Map<string, DeployEffect>,
  terms: RationTerms,
  ports: ScanPorts,
) {
  const { gateFor, isCut } = rationReads(terms, ports.clock);
  const suspects = [...effects.values()].flatMap(({ deployed, prospects }) =>
    deployed.resources
      .filter(({ logicalId, type }) => prospects.get(logicalId)?.danger && storesData(type) !== 'no')
      .flatMap(({ physicalId }) => physicalId ?? []),
  );
  // SQS answers a denied read as it does for a missing queue, and the probe then falls back on its list.
  const undated = new Set<string>();
  const prober: Prober = {
    survey(scope) {
      const survey = ports.cloud.prober.survey(scope);
      return {
        async check(targets) {
          const presences = await survey.check(
            targets.map((one) => ({ ...one, gate: gateFor(one, scope !== undefined) })),
          );
          for (const [index, { type, physicalId, singly }] of targets.entries()) {
            const presence = presences[index];
            const isUndated = presence?.state === 'present' && presence.createdAt === undefined;
            if (singly && isUndated && factsOf(type).listHidesAge) undated.add(physicalId);
          }
          return presences;
        },
      };
    },
  };
  // A scan that was cut short would withdraw the ticket of a stack whose deletions it did not all confirm.
  const writable = () => (isCut() ? discardingWrites(ports.store) : ports.store);
  const store: Store = {
    ...ports.store,
    put: (...input) => writable().put(...input),
    delete: (...input) => writable().delete(...input),
  };
  const cloud = { ...ports.cloud, prober };
  return {
    scanned: await scan({ ...request, suspects: new Set(suspects), tickets: false }, { ...ports, cloud, store }),
    undated,
  };
}
