import { parsedJson } from '../../../core/model/parsed-json.ts';
import { isFields } from '../../../core/model/values.ts';

const CREATION = /^Creat(ion|ed?)(At|Date|DateTime|Time|Timestamp)$/;
// Handlers write times in many ways. One with no zone or no seconds cannot be held against CloudFormation's.
const EXACT_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)$/;

/** When the resource was made, if the model that Cloud Control gave says so. */
export function createdIn(modelText: string | undefined): number | undefined {
  const model = parsedJson(modelText);
  const [, time] = Object.entries(isFields(model) ? model : {}).find(([name]) => CREATION.test(name)) ?? [];
  return (typeof time === 'string' && EXACT_TIME.test(time) && Date.parse(time)) || undefined;
}
