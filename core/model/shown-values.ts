import { isHarmless } from './harmless-values.ts';
import { parsedJson } from './parsed-json.ts';
import { isFields, textOf } from './values.ts';

const HIDDEN = '<hidden>';
const MORE = '…';
const PLACEHOLDER = /^(<(hidden|unresolved|no-echo|dynamic-reference)>|…)$/;
const LONGEST_SHOWN = 600;
const TOKEN_IN_PATH = /:\/\/.*|\b(AKIA|ASIA)[A-Z\d]{16}|\beyJ[\w.-]{10,}|\b[\da-f]{32,}\b/g;

/** JSON text of each side of a difference. */
interface Sides {
  declared?: string;
  live?: string;
}

/** A key of a map or the name of an entry is part of a path, and can itself be a token or a URL. */
export const shownPath = (path: string): string => path.replace(TOKEN_IN_PATH, HIDDEN);

/**
 * The two sides with `<hidden>` for each value that is not known to be harmless, cut short if long. Nothing, if that
 * leaves nothing to see. Screening twice changes no more, so it also serves for what was stored under laxer rules.
 */
export function screened(path: string, sides: Sides): Sides {
  const [declared, live] = [sides.declared, sides.live].map((text) => text && screenedText(path, text));
  const isBlank = [declared, live].every((text) => text === undefined || text === JSON.stringify(HIDDEN));
  return isBlank ? {} : { declared, live };
}

function screenedText(path: string, text: string): string {
  // An earlier version cut long values in the middle, and what cannot be parsed cannot be screened.
  const list = parsedJson(`[${text}]`);
  const value = Array.isArray(list) ? masked(path, list[0]) : HIDDEN;
  const whole = JSON.stringify(value);
  return whole.length > LONGEST_SHOWN && !whole.includes(`"${MORE}"`) ? JSON.stringify(shortened(value)) : whole;
}

function masked(path: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((entry) => masked(path, entry));
  if (isFields(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, masked(`${path}.${key}`, part)]));
  }
  const text = textOf(value);
  if (text === undefined || PLACEHOLDER.test(text)) return value;
  const document = parsedJson(value);
  if (document === value) return isHarmless(path, text) ? value : HIDDEN;
  const inside = masked(path, document);
  return JSON.stringify(inside) === JSON.stringify(document) ? value : inside;
}

/** The first parts of a value, still as JSON. */
function shortened(whole: unknown): unknown {
  let room = LONGEST_SHOWN;
  function cut(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) {
      room -= JSON.stringify(value).length;
      return room < 0 ? MORE : value;
    }
    const kept: [string, unknown][] = [];
    for (const [key, part] of Object.entries(value)) {
      room -= key.length + 4;
      kept.push(room < 0 ? [MORE, MORE] : [key, cut(part)]);
      if (room < 0) break;
    }
    return Array.isArray(value) ? kept.map(([, part]) => part) : Object.fromEntries(kept);
  }
  return cut(whole);
}
