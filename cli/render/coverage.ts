import { PLACE_GAP_MEANINGS, type PlaceGap } from '../../core/hub/scans/coverage.ts';
import { placeKey } from '../../core/model/place.ts';
import { type Line, toned } from '../terminal.ts';

export const unscannedLines = (places: (PlaceGap & { account: string; region: string })[]): Line[] =>
  places.flatMap(({ cause, detail, cure, ...place }) => [
    toned('yellow', `NOT SCANNED ${placeKey(place)}: ${[PLACE_GAP_MEANINGS[cause], detail].filter(Boolean).join(' ')}`),
    `    cure: ${cure}`,
  ]);
