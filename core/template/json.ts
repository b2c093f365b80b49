import { type Node, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { numberAsWritten } from '../model/values.ts';
import { enforceLimit } from './limits.ts';
import { syntaxError } from './syntax-error.ts';

const LENIENT = { allowTrailingComma: true };

// JSON.parse would turn `8.0` into 8 and round a long id. A match inside a string only costs time.
const NUMBER_THAT_CHANGES = /[:,[]\s*-?(?:\d+\.\d*0|[\d.]{16,}|[\d.]+[eE][+-]?\d+)\s*[,\]}]/;

export function readJson(text: string): unknown {
  if (NUMBER_THAT_CHANGES.test(text)) return jsonValue(jsonTree(text), text);
  try {
    return JSON.parse(text);
  } catch {
    // The slower parser takes comments and trailing commas, and says where a fault is without quoting it.
    return jsonValue(jsonTree(text), text);
  }
}

export function jsonTree(text: string): Node {
  checkJson(text);
  const tree = parseTree(text, [], LENIENT);
  if (!tree) throw syntaxError(text, 0, 'value expected');
  return tree;
}

/** Stops at the first fault or limit, before a tree is built. */
function checkJson(text: string): void {
  let level = 0;
  let values = 0;
  const count = () => enforceLimit('values', ++values);
  const enter = () => {
    count();
    enforceLimit('levels', ++level);
  };
  const leave = () => void level--;
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onLiteralValue: count,
      onError(code, offset) {
        const words = printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
        throw syntaxError(text, offset, `invalid JSON, ${words.toLowerCase()}`);
      },
    },
    LENIENT,
  );
}

function jsonValue(node: Node | undefined, text: string): unknown {
  const children = node?.children ?? [];
  switch (node?.type) {
    case 'object':
      return Object.fromEntries(
        children.map(({ children: [key, value] = [] }) => [key?.value, jsonValue(value, text)]),
      );
    case 'array':
      return children.map((child) => jsonValue(child, text));
    case 'number':
      return numberAsWritten(text.slice(node.offset, node.offset + node.length));
    default:
      return node?.value;
  }
}
