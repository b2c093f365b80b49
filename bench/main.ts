import '../scripts/demo/offline.ts';
import './scratch.ts';
import { loadavg } from 'node:os';
import { inspect, parseArgs } from 'node:util';
import * as z from 'zod';
import { REPAIR_KINDS } from './fleets/repairs.ts';
import type { Settings } from './model.ts';
import { commands, preflight } from './rows/commands.ts';
import { cost } from './rows/cost.ts';
import { accounts, cdk, crowded, listable, tenfold } from './rows/fleets.ts';
import { idle, midway, mix, peers, properties } from './rows/peers.ts';
import { repairs } from './rows/repairs.ts';
import { api, event } from './rows/service.ts';
import { startup } from './rows/startup.ts';
import { wedged } from './rows/wedged.ts';

const ROWS: Record<string, (settings: Settings) => Promise<object>> = {
  peers,
  mix,
  idle,
  midway,
  listable,
  cdk,
  crowded,
  properties,
  accounts,
  tenfold,
  preflight,
  wedged,
  repairs,
  event,
  startup,
  commands,
  api,
  cost,
};

const USAGE = `npm run -s bench -- [row...] [--seed N] [--speed N] [--whole] [--kind KIND]... [--json] [--calls]
Rows: ${Object.keys(ROWS).join(', ')}. With none, all of them; with --json and none, the ratios of "peers".
Kinds, for "repairs": ${Object.keys(REPAIR_KINDS).join(', ')}.`;

function readArguments() {
  const text = { type: 'string', default: '1' } as const;
  const flag = { type: 'boolean' } as const;
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        seed: text,
        speed: text,
        whole: flag,
        kind: { type: 'string', multiple: true },
        json: flag,
        calls: flag,
      },
    });
    const numbers = z.object({ seed: z.coerce.number().int(), speed: z.coerce.number().positive() }).parse(values);
    const kinds = z
      .array(z.enum(Object.keys(REPAIR_KINDS)))
      .optional()
      .parse(values.kind);
    const settings = { ...numbers, kinds, whole: values.whole };
    return { ...values, settings, names: z.array(z.enum(Object.keys(ROWS))).parse(positionals) };
  } catch {
    console.error(USAGE);
    process.exit(1);
  }
}

const { settings, names, json, calls } = readArguments();

const toJson = (result: object) =>
  JSON.stringify(result, (key, value) => {
    if (key === 'byOperation' && !calls) return undefined;
    return typeof value === 'number' ? Math.round(value * 1000) / 1000 : value;
  });

const isSummary = json && names.length === 0;
if (isSummary) console.log(toJson((await peers(settings)).ratios));
for (const [name, row] of Object.entries(isSummary ? {} : ROWS)) {
  if (names.length > 0 && !names.includes(name)) continue;
  const result = toJson({ row: name, ...settings, ...(await row(settings)), load: loadavg()[0] });
  console.log(json ? result : inspect(JSON.parse(result), { depth: null, breakLength: 120 }));
}
