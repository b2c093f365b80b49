import { afterAll, beforeAll, expect, it } from 'vitest';
import { OWN_TYPES } from '../../core/catalog/own-types.generated.ts';
import { checkOne, FLEET, proberAt } from '../probes/stage.ts';
import { API_CASES } from './cases-apis.ts';
import { DATA_CASES } from './cases-data.ts';
import { EC2_CASES } from './cases-ec2.ts';
import { HOSTING_CASES } from './cases-hosting.ts';
import { IDENTITY_CASES } from './cases-identity.ts';
import { SERVERLESS_CASES } from './cases-serverless.ts';
import { contextFor } from './fixtures.ts';
import { CANNOT_SHOW_DELETION, NOT_SERVED } from './limits.ts';
import { MOTO_PLACE, startMoto } from './server.ts';

const CASES = { ...API_CASES, ...DATA_CASES, ...EC2_CASES, ...HOSTING_CASES, ...IDENTITY_CASES, ...SERVERLESS_CASES };

let moto;
beforeAll(async () => {
  moto = await startMoto();
});
afterAll(() => moto?.close());

it('has a case for every probe, or the reason why moto cannot serve it', () => {
  const named = [...Object.keys(CASES), ...Object.keys(NOT_SERVED)].map((name) => `AWS::${name}`);
  expect(named.sort()).toEqual([...OWN_TYPES.keys()].sort());
});

it.each(Object.keys(CASES))('AWS::%s is present until it is deleted', async (name) => {
  const { create } = contextFor(moto.connection, CASES);
  const prober = proberAt(moto.connection, MOTO_PLACE);
  const resources = [await create(name), await create(name)];
  const targets = resources.map(({ physicalId, properties }) => ({ type: `AWS::${name}`, physicalId, properties }));

  const before = await checkOne(prober, targets[0]);
  expect(before, JSON.stringify([before, targets[0]])).toMatchObject({ state: 'present' });
  expect(await prober.survey(FLEET).check(targets)).toMatchObject([{ state: 'present' }, { state: 'present' }]);
  if (name in CANNOT_SHOW_DELETION) return;

  await resources[0].remove();
  const deleted = { ...targets[0], uniqueId: before.uniqueId };
  for (const scope of [undefined, { stackCount: 1, wholePlace: false }, FLEET]) {
    const after = await prober.survey(scope).check([deleted, targets[1]]);
    expect(after, JSON.stringify([after, scope])).toMatchObject([{ state: 'gone' }, { state: 'present' }]);
  }
});
