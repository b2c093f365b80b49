import { eventBridgePublisher } from '../../adapters/events/publisher.ts';
import { awsWorkflows } from '../../adapters/stepfunctions/workflows.ts';
import { HUB_NAMES } from '../../core/hub/names.ts';
import type { Hub } from '../../core/hub/ports.ts';

/** Adds the means to publish changes and to start executions. */
export function withOutputs<Ports extends Hub>(ports: Ports) {
  return { ...ports, publisher: eventBridgePublisher(HUB_NAMES.changesBus), workflows: awsWorkflows(ports.place) };
}
