import { parsedJson } from '../../core/model/parsed-json.ts';
import type { Presence, ProbeTarget } from '../../core/ports/prober.ts';
import type { PropertyReader } from '../../core/ports/property-reader.ts';
import { isFields } from '../../core/template/values.ts';
import type { AwsSession } from '../aws/session.ts';
import { describeTypeSchema } from '../cloudformation/type-schemas.ts';

export function awsPropertyReader(session: AwsSession): PropertyReader {
  return {
    schemaOf: (type) => describeTypeSchema(session, type),
    survey() {
      const texts = new WeakMap<ProbeTarget, string | undefined>();
      const opened = import('../probes/cloud-control/survey.ts').then(({ surveyCloudControl }) =>
        surveyCloudControl(session, (target, text) => texts.set(target, text)),
      );
      return async (target) => {
        const [presence] = await (await opened)([target]);
        const model = parsedJson(texts.get(target));
        return { presence: presence as Presence, model: isFields(model) ? model : undefined };
      };
    },
  };
}
