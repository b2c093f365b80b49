import { isFields, listOf, own, textOf } from '../model/values.ts';
import type { Template } from './parse.ts';

/** The key that names an operation in a template's own Metadata. Version 0.1 put it in each resource's Metadata. */
export const MARKER_KEY = 'UnwedgeOperation';

/** What an operation has done to a template, for whoever has no access to its journal. */
export interface Marker {
  Id: string;
  /** The resources that it gave a Retain policy. */
  Retained?: string[];
  /** What it took out or pinned, and has yet to put right: the type, by logical id. */
  Rebuilding?: Record<string, string>;
}

export function markerOf({ Metadata }: Template): Required<Marker> | undefined {
  const marker = Metadata[MARKER_KEY];
  if (marker === undefined) return undefined;
  const rebuilding = own(marker, 'Rebuilding');
  return {
    Id: textOf(own(marker, 'Id')) ?? '',
    Retained: listOf(own(marker, 'Retained')).map(String),
    Rebuilding: Object.fromEntries(
      Object.entries(isFields(rebuilding) ? rebuilding : {}).map(([id, type]) => [id, `${type}`]),
    ),
  };
}

/** The id of the operation that gave this resource its Retain policy. */
export function retainedBy(template: Template, logicalId: string): string | undefined {
  const marker = markerOf(template);
  if (marker?.Retained.includes(logicalId)) return marker.Id;
  return textOf(own(template.Resources[logicalId]?.Metadata, MARKER_KEY));
}
