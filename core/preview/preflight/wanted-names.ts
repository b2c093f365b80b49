import { idsForName, namePropertyOf } from '../../catalog/custom-names.ts';
import { factsOf } from '../../catalog/facts.ts';
import { identifyingProperties } from '../../catalog/identifying-properties.ts';
import { nameOf } from '../../catalog/types.ts';
import type { Place } from '../../model/place.ts';
import { type Fields, own, textOf } from '../../model/values.ts';
import { referencesIn } from '../../template/references.ts';
import { keepsItsName } from '../diff/disposal.ts';
import type { Planned } from '../diff/plan.ts';
import type { DeployEffect } from './foresee.ts';

/** A resource that a deploy creates under a name that its template fixes. */
export interface WantedName {
  logicalId: string;
  type: string;
  name: string;
  ids: string[];
  /** What else identifies it, such as the API of a stage. */
  properties: Fields;
  /** It replaces a resource of this very name. */
  isHeldByItself: boolean;
  isLiteral: boolean;
  isRetained: boolean;
}

const MADE_BY_SAM: Record<string, string> = {
  'AWS::Serverless::Function': 'AWS::Lambda::Function',
  'AWS::Serverless::SimpleTable': 'AWS::DynamoDB::Table',
  'AWS::Serverless::StateMachine': 'AWS::StepFunctions::StateMachine',
};

/** Leaves out every name that is not certain before the deploy. */
export function wantedNames({ stage, plans = [], moves }: DeployEffect, place: Place): WantedName[] {
  if (!stage || !moves) return [];
  const { resolver, template } = stage.after;

  const wantedBy = (planned: Planned): WantedName | undefined => {
    const { logicalId, action, edits, physicalId, heldType } = planned;
    const type = MADE_BY_SAM[planned.resourceType] ?? planned.resourceType;
    const { probe, needs } = factsOf(type);
    const [declared, resolved] = [template.Resources[logicalId]?.Properties, resolver.propertiesOf(logicalId)];
    const keys = Object.keys(resolved).filter((one) => resolved[one] !== undefined);
    const key = namePropertyOf(type, keys);
    if (probe === 'none' || key === undefined || (heldType ?? type) !== type) return undefined;
    const isRenamed = action !== 'unknown' && edits.some(({ path }) => path[0] === key);
    if (action !== 'add' && action !== 'replace' && !isRenamed) return undefined;

    // What follows a replaced resource still resolves to its old value.
    const isMoving = (one: string) =>
      referencesIn(own(declared, one), resolver.isTrue).some(
        (reference) => reference.logicalId in template.Resources && moves(reference) !== 'no',
      );
    const property = (one: string, fallback?: string) => {
      const value = resolved[one] === undefined ? fallback : textOf(resolved[one]);
      return isMoving(one) || value?.includes('{{resolve:') ? undefined : value;
    };
    const name = property(key);
    if (!name || needs.some(isMoving)) return undefined;
    const ids = idsForName(type, name, place, property);
    const properties = identifyingProperties(type, resolved);
    const isHeldByItself = physicalId !== undefined && ids.some((id) => nameOf(type, id) === nameOf(type, physicalId));
    const isSureToClash = isHeldByItself && action === 'replace' && Object.keys(properties).length === 0;
    if ((isHeldByItself || keepsItsName(planned, stage.after)) && !isSureToClash) return undefined;
    const [isLiteral, isRetained] = [typeof own(declared, key) === 'string', resolver.isRetained(logicalId)];
    return { logicalId, type, name, ids, properties, isHeldByItself, isLiteral, isRetained };
  };
  return plans.flatMap((planned) => wantedBy(planned) ?? []);
}
