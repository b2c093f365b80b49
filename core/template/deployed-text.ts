import { hasCode, UnwedgeError } from '../model/errors.ts';
import { type Fields, isFields } from '../model/values.ts';
import { readDocument, withoutBom } from './document.ts';

const NON_ASCII = /\P{ASCII}/gu;

/** AWS does not say whether a lost character becomes one `?`, one for each UTF-16 unit or one for each byte. */
const LOSSES: ((text: string) => string)[] = [
  (text) => text,
  (text) => text.replace(NON_ASCII, '?'),
  (text) => text.replace(NON_ASCII, (character) => '?'.repeat(character.length)),
  (text) => text.replace(NON_ASCII, (character) => '?'.repeat(Buffer.byteLength(character))),
];

/** Whether CloudFormation could give back the one text as the other. */
export const isReturnedAs = (text: string, returned: string): boolean => LOSSES.some((lose) => lose(text) === returned);

/**
 * Whether the file is the deployed template, but for non-ASCII characters that came back as `?`.
 * Deploy tools write a template out anew, so one that holds the same data in another layout or format counts.
 * Throws as `parseTemplate` does when the file cannot be read.
 */
export function matchesDeployedText(fileText: string, deployedText: string): boolean {
  const file = readDocument(fileText).value;
  // A byte that did not decode would pass for the lost character, and be deployed in its place.
  if (fileText.includes('\uFFFD')) {
    throw new UnwedgeError('BadTemplate', 'The template file is not valid UTF-8.', { cure: 'Save it as UTF-8.' });
  }
  const deployed = withoutLostBom(deployedText);
  const lines = (text: string) => text.replaceAll('\r\n', '\n');
  if (LOSSES.some((lose) => lines(lose(withoutBom(fileText))) === lines(deployed))) return true;
  const value = dataOf(deployed);
  return LOSSES.some((lose) => isSameData(file, value, lose));
}

/** Where such a file is not the deployed template, as `Section` or `Section.Name`. Never a value, which may be secret. */
export function differingPlaces(fileText: string, deployedText: string): string[] {
  const differingKeys = (one: Fields, other: Fields) =>
    Object.keys({ ...one, ...other }).filter((key) => !LOSSES.some((lose) => isSameData(one[key], other[key], lose)));
  const file = readDocument(fileText).value;
  const deployed = dataOf(withoutLostBom(deployedText)) ?? {};
  return differingKeys(file, deployed).flatMap((section) => {
    const [one, other] = [file[section], deployed[section]];
    return isFields(one) && isFields(other) ? differingKeys(one, other).map((name) => `${section}.${name}`) : section;
  });
}

/** A byte order mark is a non-ASCII character too. */
const withoutLostBom = (deployedText: string): string => withoutBom(deployedText).replace(/^\?{1,3}(?![? ])/, '');

function dataOf(deployedText: string): Fields | undefined {
  try {
    return readDocument(deployedText).value;
  } catch (error) {
    if (hasCode(error, 'BadTemplate')) return undefined;
    throw error;
  }
}

function isSameData(file: unknown, deployed: unknown, lose: (text: string) => string): boolean {
  // A character written as an escape survives, so one template can hold both.
  if (typeof file === 'string') return typeof deployed === 'string' && (file === deployed || lose(file) === deployed);
  if (Array.isArray(file)) {
    if (!Array.isArray(deployed) || file.length !== deployed.length) return false;
    return file.every((item, index) => isSameData(item, deployed[index], lose));
  }
  if (!isFields(file) || !isFields(deployed)) return file === deployed;
  const unmatched = new Set(Object.keys(deployed));
  const allMatch = Object.entries(file).every(([key, value]) => {
    const deployedKey = unmatched.has(key) ? key : lose(key);
    return unmatched.delete(deployedKey) && isSameData(value, deployed[deployedKey], lose);
  });
  return allMatch && unmatched.size === 0;
}
