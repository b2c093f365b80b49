import '../../test/support/offline.ts';
import { parseTemplate } from '../../core/template/parse.ts';
import { resourcesInUse } from './cure/in-use.ts';
import { openTrials } from './cure/trial.ts';
import { templateFiles } from './template-files.ts';

/** `CURE_SHARD=2/7` runs the second of every seven deletions, and `CURE_ONLY` those whose `file type id` it matches. */
function chooser(): (label: string) => boolean {
  const [shard = 1, shards = 1] = (process.env.CURE_SHARD || '1/1').split('/').map(Number);
  const only = new RegExp(process.env.CURE_ONLY ?? '');
  let seen = 0;
  return (label) => only.test(label) && seen++ % shards === shard - 1;
}

/** Deletes each resource of each template, alone and inside a nested stack, and approves the recommended plan once. */
export async function* run(folder: string): AsyncIterable<object> {
  const trials = await openTrials();
  const isChosen = chooser();
  const tallies = { root: { tried: 0, cured: 0 }, nested: { tried: 0, cured: 0 } };
  let inUse = 0;
  try {
    for (const { file, text } of templateFiles(folder)) {
      const healthy = await trials
        .deployAnew(text, false)
        .catch((error) => void console.error(`${file} does not deploy: ${error}`));
      if (!healthy) continue;
      const refused = resourcesInUse(parseTemplate(text));
      inUse += refused.size;
      for (const { logicalId, type, isLive } of healthy.resources.values()) {
        if (!isLive || refused.has(logicalId) || !isChosen(`${file} ${type} ${logicalId}`)) continue;
        for (const nested of [false, true]) {
          const verdict = await trials.run(text, logicalId, nested);
          const tally = nested ? tallies.nested : tallies.root;
          tally.tried++;
          tally.cured += Number(verdict.cured);
          yield { file, logicalId, type, nested, ...verdict };
        }
      }
    }
  } finally {
    await trials.close();
  }
  const rates = Object.entries(tallies).map(([where, { tried, cured }]) => `${where} ${cured} of ${tried}`);
  console.error(
    `Cured: ${rates.join(', ')}. ${inUse} resources were left out, since AWS refuses to delete them while in use.`,
  );
}
