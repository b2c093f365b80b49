import { OWN_TYPES } from '../../core/catalog/own-types.generated.ts';
import { descriptionOf } from '../../core/catalog/types.ts';
import { groupBy } from '../../core/model/group-by.ts';
import { memoized } from '../../core/model/once.ts';
import type { Presence, Prober, ProbeTarget, Survey, SurveyScope } from '../../core/model/ports/prober.ts';
import type { AwsSession } from '../aws/session.ts';
import { surveyCloudControl } from './cloud-control/survey.ts';
import { createDemand } from './runner/demand.ts';
import { type ServiceSurvey, surveyService } from './runner/service-survey.ts';
import { SERVICES } from './services.generated.ts';

export function awsProber(session: AwsSession): Prober {
  return { survey: (scope) => startSurvey(session, scope) };
}

function startSurvey(session: AwsSession, scope: SurveyScope | undefined): Survey {
  const demand = scope && createDemand(scope);
  // A service's SDK client is loaded only once a target needs it.
  const surveyOf = memoized(async (service: string): Promise<ServiceSurvey> => {
    const load = SERVICES[service];
    return load ? surveyService((await load()).service, session, demand) : surveyCloudControl(session);
  });

  return {
    async check(targets) {
      if (targets.some((target) => !target.singly)) demand?.note(targets.length);
      const answers = new Array<Presence>(targets.length);
      await Promise.all(
        [...groupBy([...targets.entries()], ([, target]) => serviceOf(target))].map(async ([service, entries]) => {
          const presences = await (await surveyOf(service))(entries.map(([, target]) => target));
          for (const [order, [position, target]] of entries.entries()) {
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

const serviceOf = ({ type }: ProbeTarget): string => OWN_TYPES.get(type)?.service ?? 'cloud-control';
