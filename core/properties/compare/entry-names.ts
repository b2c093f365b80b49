import { own, textOf } from '../../model/values.ts';

const NAMING_KEYS = [
  'Key',
  'TagKey',
  'Name',
  'PolicyName',
  'IndexName',
  'OptionName',
  'ParameterName',
  'AttributeName',
  'DeviceName',
  'Id',
];

/** What an entry of a list goes by in a path. */
export const nameOf = (entry: unknown): string | undefined =>
  NAMING_KEYS.map((key) => textOf(own(entry, key))).find(Boolean);

export const hasUnknownName = (entry: unknown): boolean =>
  NAMING_KEYS.some((key) => typeof own(entry, key) === 'symbol');
