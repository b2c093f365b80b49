import { isDeepStrictEqual } from 'node:util';
import { mentions } from './random-stack.ts';

const PLACEHOLDER = 'AWS::CloudFormation::WaitConditionHandle';
const namesIn = (a = {}, b = {}) => [...new Set([...Object.keys(a), ...Object.keys(b)])];

/** The template with each reference to a deleted resource as its value, so that only a true pin makes no difference. */
function asPinned({ template }, { deeds, firstValues, originals, isLive }) {
  const wasDeleted = (id) =>
    (originals.has(id) && !isLive(originals.get(id))) ||
    deeds.some(({ kind, logicalId }) => kind === 'delete' && logicalId === id);
  const {
    Metadata,
    Transform: _expanded,
    ...sections
  } = JSON.parse(JSON.stringify(template.document), (_key, value) => {
    const [id, attribute] = value?.['Fn::GetAtt'] ?? [value?.Ref, 'Ref'];
    return wasDeleted(id) ? firstValues.get(id)[attribute] : value;
  });
  const { UnwedgeOperation: _marker, ...metadata } = Metadata ?? {};
  return { ...sections, Metadata: metadata };
}

/** What a change set's template and parameters change beyond what these verbs, by logical id, allow. */
export function excessOf(from, to, { verbs, converge }, account) {
  const [old, next] = [asPinned(from, account), asPinned(to, account)];
  const mayLeave = (id) => verbs[id] === 'recreate' || (verbs[id] === 'forget' && converge === 'now');
  const leavers = Object.keys(verbs).filter(mayLeave);
  const essence = (id, definition) => {
    const { DeletionPolicy, DependsOn = [], ...rest } = definition;
    const order = [DependsOn].flat().filter((other) => !leavers.includes(other));
    return verbs[id] === 'forget' || mayLeave(id) ? [rest, order] : [rest, order, DeletionPolicy];
  };

  function resourceIsInPlan(id) {
    const [before, after] = [old.Resources[id], next.Resources[id]];
    if (before && after) return isDeepStrictEqual(essence(id, before), essence(id, after));
    if ((before ?? after).Type === PLACEHOLDER) return true;
    return before ? mayLeave(id) : verbs[id] === 'recreate';
  }

  function outputIsInPlan(key) {
    const [before, after] = [old.Outputs?.[key], next.Outputs?.[key]];
    return before && after ? isDeepStrictEqual(before, after) : mentions(account.template.Outputs[key], leavers);
  }

  const sections = namesIn(old, next).filter((name) => name !== 'Resources' && name !== 'Outputs');
  return [
    ...namesIn(old.Resources, next.Resources).filter((id) => !resourceIsInPlan(id)),
    ...namesIn(old.Outputs, next.Outputs).filter((key) => !outputIsInPlan(key)),
    ...sections.filter((name) => !isDeepStrictEqual(old[name], next[name])),
    ...['parameters', 'tags'].filter((part) => !isDeepStrictEqual(from[part], to[part])),
  ];
}
