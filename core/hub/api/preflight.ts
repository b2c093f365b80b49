import type { Place } from '../../model/place.ts';
import { withinTime } from '../../model/time-limit.ts';
import { diff } from '../../preview/diff/diff.ts';
import { preflight, uncheckedReport } from '../../preview/preflight/preflight.ts';
import { enrolmentOf } from '../enrolment/enrolments.ts';
import type { Hub, Members } from '../ports.ts';
import type { Handlers } from './handler.ts';
import { ApiProblem } from './problem.ts';
import { placeOf } from './scope.ts';

// API Gateway gives up at 30 seconds, and Cloud Control answers a few reads a second.
const READING_MS = 20_000;
const ANSWERING_MS = 25_000;

const OUT_OF_TIME = {
  message: 'The check took longer than the API may.',
  cure: 'Without --api, `unwedge preflight` has no time limit.',
};

export function preflightHandlers(hub: Hub & { members: Members }): Handlers<'preflight'> {
  async function portsFor(place: Place) {
    if (await enrolmentOf(place, hub.store)) return { ...hub, cloud: await hub.members.open(place) };
    throw new ApiProblem(422, 'NotEnrolled', `Account ${place.account} has no member stack in ${place.region}.`);
  }

  return {
    async preflight({ body }) {
      const { targets, stacks, include, template: templateText, parameters } = body;
      const byPath =
        body.templates || body.nestedTemplates ? { ...body.nestedTemplates, ...body.templates } : undefined;
      const templates = byPath && new Map(Object.entries(byPath));
      const deploy = { templateText, templates, parameters, importsExisting: body.importExistingResources };
      const request = {
        targets,
        stacks,
        include,
        ...deploy,
        ignore: hub.config.ignore,
        deadline: hub.clock.now() + READING_MS,
      };
      const place = await placeOf(body, hub);
      const checking = portsFor(place).then((ports) => preflight(request, ports));
      return {
        status: 200,
        body: await withinTime(ANSWERING_MS, checking, () => uncheckedReport(request, place, OUT_OF_TIME)),
      };
    },

    async diff({ body }) {
      const { stack, template: templateText, parameters } = body;
      const nestedTemplates = new Map(Object.entries(body.nestedTemplates ?? {}));
      const request = { stack, templateText, nestedTemplates, parameters, deadline: hub.clock.now() + READING_MS };
      return { status: 200, body: await diff(request, await portsFor(await placeOf(body, hub))) };
    },
  };
}
