import type { Cloud } from '../../core/model/ports/cloud.ts';
import { awsPropertyReader } from '../cloudcontrol/property-reader.ts';
import { awsNativeDrift } from '../cloudformation/drift.ts';
import { awsStackReader } from '../cloudformation/stack-reader.ts';
import { awsTrail } from '../cloudtrail/trail.ts';
import { awsClues } from '../clues/clues.ts';
import { awsProber } from '../probes/prober.ts';
import { awsBackups } from '../remedies/backups.ts';
import type { AwsSession } from './session.ts';

export function openCloud(session: AwsSession): Cloud {
  return {
    place: session.place,
    stacks: awsStackReader(session),
    prober: awsProber(session),
    properties: awsPropertyReader(session),
    drift: awsNativeDrift(session),
    trail: awsTrail(session),
    backups: awsBackups(session),
    settingsLacking: async (blueprint) =>
      (await import('../remedies/remedies.ts')).awsRemedies(session).unfinished(blueprint),
    clues: awsClues(session),
  };
}
