import { HUB_NAMES } from '../../core/hub/names.ts';
import type { Publisher } from '../../core/hub/ports.ts';
import { once } from '../../core/model/once.ts';

const load = once(async () =>
  (await import('../../adapters/events/publisher.ts')).eventBridgePublisher(HUB_NAMES.changesBus),
);

/** A consent that starts a repair publishes nothing, so it need not wait for EventBridge's client to load. */
export const lazyPublisher: Publisher = { publish: async (changes) => (await load()).publish(changes) };
