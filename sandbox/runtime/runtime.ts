import type { Service } from '../service.ts';
import type { World } from '../world.ts';
import { eventApi } from './event-api.ts';
import { functionApi } from './function-api.ts';
import { type Invocation, killInvocations } from './functions.ts';
import { apiUrlsOf, serveApis } from './http-api.ts';
import { machineApi } from './machine-api.ts';
import { queueApi } from './queue-api.ts';
import { contentsOf, type Message } from './queues.ts';
import { fireSchedules, putOnBus } from './rules.ts';
import { type RuntimeState, stateOf } from './state.ts';
import { tableItems } from './table-items.ts';
import { topicApi } from './topics.ts';

// Where running code departs from AWS:
// - Waits, retries, delays and visibility timeouts last 20 ms at most, and schedules fire only by hand.
// - A function is a thread of the local Node.js, six at most, that can connect only to loopback. It has no memory limit,
//   layers or versions, and is not frozen between calls.
// - State machines take JSONPath and Lambda tasks only, without $$.State. A Distributed Map runs inline, and a task with
//   no timeout gets 60 seconds.
// - Each event arrives once and at once, and queues have no long polling.

export const dataPlanes: Service[] = [eventApi, functionApi, machineApi, queueApi, tableItems, topicApi];

export interface Runtime extends Pick<RuntimeState, 'invocations' | 'executions' | 'published' | 'busEvents'> {
  /** Lets a stack's inline code, rules and mappings run. Call it before the deploy; `deployAssembly` does. */
  run(stackName: string): void;
  /** Opens the running stacks' HTTP APIs. `deployAssembly` does. */
  serveApis(): Promise<void>;
  /** The loopback URL of the API whose id `endpoint` holds, or of the only API. */
  apiUrl(endpoint?: string): string;
  /** Fires, now, each scheduled rule whose name or logical id holds `part`. */
  fireSchedules(part?: string): void;
  /** What waits in the queues whose name or logical id holds `part`. */
  messages(part?: string): Message[];
  killInvocations(which?: (invocation: Invocation) => boolean): Promise<number>;
  /** Holds back events, messages and tasks until the function that it returns is called. */
  hold(): () => void;
  /** Cuts every wait to this long. `Infinity` keeps real time. */
  setLongestWait(ms: number): void;
}

export function startRuntime(world: World): Runtime {
  const state = stateOf(world);
  const { invocations, executions, published, busEvents } = state;
  world.events.subscribe((event) => {
    putOnBus(world, `arn:aws:events:${event.region}:${event.account}:event-bus/default`, event);
  });
  return {
    invocations,
    executions,
    published,
    busEvents,
    run: (stackName) => state.runningStacks.add(stackName),
    serveApis: () => serveApis(world),
    apiUrl(endpoint) {
      const [match, ...others] = [...apiUrlsOf(world)].filter(([id, url]) => endpoint?.match(`${id}|${url}`) !== null);
      if (!match || others.length > 0) throw new Error(`Not exactly one HTTP API matches ${endpoint ?? 'at all'}.`);
      return match[1];
    },
    fireSchedules: (part = '') => fireSchedules(world, part),
    messages: (part = '') =>
      world
        .regions()
        .flatMap(({ resources }) => resources.list('AWS::SQS::Queue'))
        .filter(({ physicalId, stack }) => physicalId.includes(part) || stack?.logicalId.includes(part))
        .flatMap((queue) => [...contentsOf(queue).messages]),
    killInvocations: (which = () => true) => killInvocations(world, which),
    hold() {
      let release = () => {};
      state.gate = new Promise((resolve) => {
        release = resolve;
      });
      return release;
    },
    setLongestWait(ms) {
      state.longestWaitMs = ms;
    },
  };
}
