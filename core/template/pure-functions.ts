import { isIPv4 } from 'node:net';
import { textOf } from '../model/values.ts';
import { isResolved, unknownFrom } from './unresolved.ts';

type PureFunction = (argument: unknown) => unknown;

const pair = (argument: unknown): unknown[] => (Array.isArray(argument) ? argument : []);

/** Functions of their resolved argument alone. Each gives undefined where it has no certain answer. */
const FUNCTIONS = new Map<string, PureFunction>(
  Object.entries({
    'Fn::Base64': base64,
    'Fn::Cidr': cidr,
    'Fn::Length': (list: unknown) => (Array.isArray(list) && isResolved(list) ? list.length : undefined),
    'Fn::Select': select,
    'Fn::Split': split,
    'Fn::ToJsonString': (value: unknown) => (isResolved(value) ? JSON.stringify(value) : undefined),
  }),
);

export function applyPureFunction(name: string, argument: unknown): unknown {
  return FUNCTIONS.get(name)?.(argument) ?? unknownFrom(argument);
}

function base64(argument: unknown): string | undefined {
  const text = textOf(argument);
  return text === undefined ? undefined : Buffer.from(text).toString('base64');
}

function select(argument: unknown): unknown {
  const [position, list] = pair(argument);
  if (!/^\d+$/.test(textOf(position) ?? '') || !Array.isArray(list)) return undefined;
  const index = Number(position);
  // An unknown item before the one wanted may be AWS::NoValue, which would shift the rest.
  return list.slice(0, index).some((item) => typeof item === 'symbol') ? undefined : list[index];
}

function split(argument: unknown): string[] | undefined {
  const [delimiter, text] = pair(argument).map(textOf);
  return delimiter ? text?.split(delimiter) : undefined;
}

/** IPv4 only: an IPv6 block comes from an attribute, and AWS does not document how it abbreviates the result. */
function cidr(argument: unknown): string[] | undefined {
  const [block = '', countText, bitsText] = pair(argument).map(textOf);
  const [address = '', prefix] = block.split('/');
  const [count, bits, blockBits] = [Number(countText), Number(bitsText), 32 - Number(prefix)];
  if (!isIPv4(address) || ![count, bits, blockBits].every(Number.isInteger)) return undefined;
  if (count < 1 || count > 256 || bits < 0 || blockBits > 32 || count * 2 ** bits > 2 ** blockBits) return undefined;
  const base = address.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
  if (base % 2 ** blockBits !== 0) return undefined;
  return Array.from({ length: count }, (_, index) => {
    const start = base + index * 2 ** bits;
    return `${[24, 16, 8, 0].map((shift) => (start >>> shift) & 255).join('.')}/${32 - bits}`;
  });
}
