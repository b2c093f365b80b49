import type { PlaceGap } from '../../core/hub/scans/coverage.ts';
import { placeKey } from '../../core/model/place.ts';
import { type Line, toned } from '../terminal.ts';

export const unscannedLines = (places: (PlaceGap & { account: string; region: string })[]): Line[] =>
  places.flatMap(({ cause, detail, cure, ...place }) => [
    toned('yellow', `NOT SCANNED ${placeKey(place)}: ${[cause, detail].filter(Boolean).join(', ')}`),
    `    cure: ${cure}`,
  ]);
