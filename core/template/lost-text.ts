import { childrenOf, type Fields, isFields } from '../model/values.ts';

// GetTemplate and DescribeStacks give `?` for each non-ASCII character, and a change set need not show the loss.
// So every `?` counts as a lost character, but for those in forms where no other character would make sense.

const ANYWHERE = [
  /\bcron\((?:[\w*,/#-]+ ){2,4}\?(?: [\w*,/#-]+){1,3}\)/g,
  /\?(?=[\w-]{1,100}=)(?<=https?:\/\/[^\s?]{1,300}\?)/g,
  /\(\?(?=[:=!]|<[=!])/g,
  /\bhttps\?(?=:)/g,
  // A shell's exit status, as in `cfn-signal -e $?`.
  /(?:-e |--exit-code |exit |=)"?\$\?(?![\w?])|\$\?(?="? (?:-eq|-ne|-gt|[=!]=) )/g,
];
/** A quantifier, outside a character class. */
const IN_A_PATTERN = /(?<=[)\]*+}]|\\.|[-/.:_])\?(?!\?)(?![^[]{0,200}\])/g;
/** The end of a question, in text that configures nothing. */
const IN_PROSE =
  /\b(?:Is|Are|Do|Does|Should|Will|Would|Can|Wh(?:at|ich|o|ere|en|y)|How|Enable) [^\n?.]{0,300}[\w)'"`]\?(?=\s|$)/g;

const PATTERN_KEY = /pattern|regex/i;

function textIsDoubtful(text: string, honest: readonly RegExp[]): boolean {
  return text.includes('?') && honest.reduce((rest, form) => rest.replace(form, ''), text).includes('?');
}

/** Whether a value holds a `?` that may stand for a lost character. */
export function hasDoubtfulText(value: unknown, honest: readonly RegExp[] = ANYWHERE): boolean {
  if (typeof value === 'string') return textIsDoubtful(value, honest);
  if (!isFields(value)) return childrenOf(value).some((child) => hasDoubtfulText(child, honest));
  return Object.entries(value).some(
    ([key, child]) =>
      key.includes('?') || hasDoubtfulText(child, PATTERN_KEY.test(key) ? [...honest, IN_A_PATTERN] : honest),
  );
}

/** Where a template as GetTemplate gave it may have lost characters, as `Section` or `Section.Name`. */
export function doubtfulPlaces(document: Fields): string[] {
  const prose = [...ANYWHERE, IN_PROSE];
  const isDoubtful = (section: string, entry: unknown) => {
    if (section === 'Description' || section === 'Metadata') return hasDoubtfulText(entry, prose);
    if ((section !== 'Parameters' && section !== 'Outputs') || !isFields(entry)) return hasDoubtfulText(entry);
    const { Description, ConstraintDescription, ...rest } = entry;
    return hasDoubtfulText([Description, ConstraintDescription], prose) || hasDoubtfulText(rest);
  };
  return Object.entries(document).flatMap(([section, body]) => {
    if (!isFields(body)) return isDoubtful(section, body) ? [section] : [];
    const names = Object.keys(body).filter((name) => name.includes('?') || isDoubtful(section, body[name]));
    return names.map((name) => `${section}.${name}`);
  });
}
