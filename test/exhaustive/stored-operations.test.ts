import { describe, it } from 'vitest';
import { fixturesOf } from '../store/fixtures.ts';
import { expectResumes } from '../store/operations/converge.ts';
import { useRepairBench } from '../support/repair/bench.ts';

const bench = useRepairBench();
const releases = fixturesOf('operations').filter(([name]) => name !== 'unreleased.json');

/** test/store/operations.test.ts has its refusal. */
const NO_LONGER_OFFERED = 'forget two and redeploy a third: an open ticket';

describe.each(releases)('what %s left open', (_, recordings) => {
  for (const [name, recording] of Object.entries(recordings)) {
    for (const [index, moment] of recording.moments.entries()) {
      if (`${name}: ${moment.state}` === NO_LONGER_OFFERED) continue;
      const title = `${name}, at "${moment.state}" after ${moment.writes} writes`;
      it(`resumes and converges: ${title}`, () => expectResumes(bench.sandbox, recording, moment));

      const lastWrite = moment.writes > recording.moments[index - 1]?.writes && recording.writes[moment.writes - 1];
      if (lastWrite?.operation !== 'ExecuteChangeSet') continue;
      it(`waits for its update: ${title}`, () =>
        expectResumes(bench.sandbox, recording, moment, { isExecuting: true }));
    }
  }
});
