import { describe, expect, it } from 'vitest';
import { groupBy } from '../../core/model/group-by.ts';
import { quotaOf } from '../../core/model/quotas.ts';
import { quotaOf as enforcedOn } from '../../sandbox/quotas.ts';
import { services } from '../../sandbox/services/registry.ts';

// The hub lists accounts one call at a time, outside any session.
const paced = [...groupBy(services, ({ name }) => name)].filter(([name]) => name !== 'organizations');

describe.each(paced)("the product's quotas for %s", (service, definitions) => {
  async function quotas() {
    const [, Client] = Object.entries(await definitions[0].sdk()).find(([name]) => /^[^_].*Client$/.test(name));
    const { serviceId } = new Client({ region: 'us-east-1' }).config;
    return definitions
      .flatMap(({ operations }) => Object.keys(operations))
      .map((operation) => {
        const [here, there] = ['us-east-1', 'eu-west-1'].map((region) =>
          enforcedOn({ service, operation, account: '111111111111', region }),
        );
        return {
          operation,
          assumed: quotaOf(serviceId, operation),
          enforced: { ...here, global: here.key === there.key },
        };
      });
  }

  it('have the rate and reach of those that the sandbox enforces, and no larger burst', async () => {
    for (const { operation, assumed, enforced } of await quotas()) {
      expect(assumed, operation).toMatchObject({ perSecond: enforced.perSecond, global: enforced.global });
      expect(assumed.burst, operation).toBeLessThanOrEqual(enforced.burst);
    }
  });

  it('share a budget wherever the sandbox does', async () => {
    for (const [key, sharers] of groupBy(await quotas(), ({ enforced }) => enforced.key)) {
      expect(new Set(sharers.map(({ assumed }) => assumed.name)).size, key).toBe(1);
    }
  });
});
