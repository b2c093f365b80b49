import { OWN_TYPES } from '../../core/catalog/own-types.generated.ts';
import { descriptionOf } from '../../core/catalog/types.ts';
import type { Presence, Prober, ProbeTarget, Survey, SurveyScope } from '../../core/model/ports/prober.ts';
import type { AwsSession } from '../aws/session.ts';
import { surveyCloudControl } from './cloud-control/survey.ts';
import { createDemand, type Demand } from './runner/demand.ts';
import { type ServiceSurvey, surveyService } from './runner/service-survey.ts';
import { SERVICES } from './services.generated.ts';

export function awsProber(session: AwsSession): Prober {
  return { survey: (scope) => startSurvey(session, scope) };
}

function startSurvey(session: AwsSession, scope: SurveyScope | undefined): Survey {
  const demand = scope && createDemand(scope);
  const surveys = new Map<string, Promise<ServiceSurvey>>();

  return {
    async check(targets) {
      if (targets.some((target) => !target.singly)) demand?.note(targets.length);
      const answers = new Array<Presence>(targets.length);
      await Promise.all(
        [...positionsByRoute(targets)].map(async ([route, positions]) => {
          const survey = surveys.get(route) ?? openRoute(route, session, demand);
          surveys.set(route, survey);
          const presences = await (await survey)([...positions.values()]);
          for (const [order, [position, target]] of [...positions].entries()) {
            answers[position] = explained(presences[order] as Presence, target);
          }
        }),
      );
      return answers;
    },
  };
}

function explained(presence: Presence, target: ProbeTarget): Presence {
  const isAbsent = presence.state === 'gone' || presence.state === 'not-found-generically';
  const note = isAbsent && descriptionOf(target.type).deletedByAws?.(target.properties);
  return note ? { ...presence, evidence: `${presence.evidence}. ${note}` } : presence;
}

function positionsByRoute(targets: readonly ProbeTarget[]): Map<string, Map<number, ProbeTarget>> {
  const routes = new Map<string, Map<number, ProbeTarget>>();
  for (const [position, target] of targets.entries()) {
    const route = OWN_TYPES.get(target.type)?.service ?? 'cloud-control';
    routes.set(route, (routes.get(route) ?? new Map()).set(position, target));
  }
  return routes;
}

/** A service's SDK client is loaded only once a target needs it. */
async function openRoute(route: string, session: AwsSession, demand: Demand | undefined): Promise<ServiceSurvey> {
  const load = SERVICES[route];
  return load ? surveyService((await load()).service, session, demand) : surveyCloudControl(session);
}
