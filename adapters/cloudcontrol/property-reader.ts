import { parsedJson } from '../../core/model/parsed-json.ts';
import type { Presence, ProbeTarget } from '../../core/model/ports/prober.ts';
import type { PropertyReader } from '../../core/model/ports/property-reader.ts';
import { isFields } from '../../core/model/values.ts';
import type { AwsSession } from '../aws/session.ts';
import { describeTypeSchema } from '../cloudformation/type-schemas.ts';
import { surveyCloudControl } from '../probes/cloud-control/survey.ts';
import { awsServiceReads } from './service-reads.ts';

export function awsPropertyReader(session: AwsSession): PropertyReader {
  return {
    ...awsServiceReads(session),
    schemaOf: (type) => describeTypeSchema(session, type),
    survey() {
      const texts = new WeakMap<ProbeTarget, string | undefined>();
      const survey = surveyCloudControl(session, (target, text) => texts.set(target, text));
      return async (target) => {
        const [presence] = await survey([target]);
        const model = parsedJson(texts.get(target));
        return { presence: presence as Presence, model: isFields(model) ? model : undefined };
      };
    },
  };
}
