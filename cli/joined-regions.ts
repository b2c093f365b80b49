import { counted } from '../core/model/phrases.ts';
import { joinLists } from './backends/service-scan.ts';
import { EXIT, type Outcome } from './outcome.ts';
import { blocks, bullets, section, text } from './render/markdown.ts';
import { paragraphs } from './render/phrases.ts';
import { toned } from './terminal.ts';

export interface RegionOutcome {
  region: string;
  outcome: Outcome;
}

interface FailedRegion {
  region: string;
  error: { code: string; message: string; cure?: string };
}

/** A command's results, each with its headline. */
export interface Results {
  /** The worst first, and the all-clear last. */
  headlines: Record<string, string>;
  /** What a region that failed counts as. */
  ofFailure: string;
}

const withoutLists = (report: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(report).filter(([, value]) => !Array.isArray(value)));

/** The worst result counts, and a region that failed never lets the run exit 0. */
export function joinRegions(done: RegionOutcome[], failedRegions: FailedRegion[], results: Results): Outcome {
  const { headlines, ofFailure } = results;
  const outcomes = done.map(({ outcome }) => outcome);
  const summaries = outcomes.map(({ json }) => withoutLists(json));
  const seen = [...summaries.map(({ result }) => result), ...failedRegions.map(() => ofFailure)];
  const ranked = Object.keys(headlines);
  const result = ranked.find((one) => seen.includes(one)) ?? ofFailure;
  const notChecked = failedRegions.length > 0 ? `, ${failedRegions.length} not` : '';
  const caveats = [...new Set(outcomes.flatMap(({ caveat }) => caveat ?? []))];
  const headline = [`${headlines[result]}: ${counted(done.length, 'region')} checked${notChecked}.`, ...caveats].join(
    ' ',
  );
  const clearTone = caveats.length > 0 ? 'yellow' : 'green';
  const failures = failedRegions.map(({ region, error }) =>
    [`${region}:`, error.message, error.cure].filter(Boolean).join(' '),
  );
  return {
    json: {
      result,
      regions: done.map(({ region }, index) => ({ ...summaries[index], region })),
      failedRegions,
      ...joinLists(outcomes.map(({ json }) => json)),
    },
    lines() {
      const told = outcomes.map(({ lines }) => lines());
      return paragraphs(
        [toned(result === ranked.at(-1) ? clearTone : 'red', headline)],
        told.filter((lines) => lines.length === 1).flat(),
        ...told.filter((lines) => lines.length > 1),
        failures.map((failure) => toned('yellow', `NOT CHECKED ${failure}`)),
      );
    },
    markdown: () =>
      blocks(
        [`# ${text(headline)}`],
        section('Regions that were not checked', bullets(failures.map(text))),
        ...outcomes.map(({ markdown }) => markdown?.() ?? []),
      ),
    exitCode: Math.max(
      failedRegions.length > 0 ? EXIT.incomplete : EXIT.done,
      ...outcomes.map(({ exitCode }) => exitCode ?? EXIT.done),
    ),
  };
}
