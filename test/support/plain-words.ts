import { expect } from 'vitest';
import { GAP_CAUSES } from '../../core/model/gap.ts';
import { PHASE_NAMES } from '../../core/model/phases.ts';

const JARGON =
  /\b(flip\w*|(un)?pin(s|ned|ning)?|gated?|surgery|probe[ds]?|journal\w*|markers?|clerk|by-name|with-host|redeploy)\b/gi;
const CODES = [...PHASE_NAMES, ...Object.keys(GAP_CAUSES)];

/** A code of one word, such as `failed`, is English too, unless it stands alone in brackets. */
function internalWordsIn(text) {
  const codes = CODES.filter((code) => text.includes(code.includes('-') ? code : `(${code})`));
  return [...(text.match(JARGON) ?? []), ...codes];
}

/** No word of Unwedge's insides, and no command that could reach another account or region than was meant. */
export function expectPlain(text) {
  expect(internalWordsIn(text), text).toEqual([]);
  for (const command of text.match(/\b(unwedge [a-z]+|aws [a-z0-9-]+ [a-z]+-)[^`\n]*/g) ?? []) {
    expect(command).toMatch(/ --region [a-z]+-/);
    if (command.startsWith('unwedge')) expect(command).toMatch(/ --account \d{12}/);
    const flags = command.split(' ').filter((word) => /^--(region|account|profile|api)$/.test(word));
    expect(flags, command).toEqual([...new Set(flags)]);
  }
}
