import { factsOf } from '../../catalog/facts.ts';
import { storesData } from '../../catalog/stored-data.ts';
import type { Prober } from '../../model/ports/prober.ts';
import { scan } from '../../scan/scan.ts';
import type { ScanPorts, ScanRequest } from '../../stacks/scan-request.ts';
import type { DeployEffect } from './foresee.ts';

/** Scans with everything that the deploy may delete as a suspect, since a list of names cannot show a namesake. */
export async function scanClosely(request: ScanRequest, effects: Map<string, DeployEffect>, ports: ScanPorts) {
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
          const presences = await survey.check(targets);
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
  const cloud = { ...ports.cloud, prober };
  return {
    scanned: await scan({ ...request, suspects: new Set(suspects), tickets: false }, { ...ports, cloud }),
    undated,
  };
}
