import { UnwedgeError } from './errors.ts';

const MAX_LENGTH = 1024;

/** A state with `takes` moves on by one such character. Any other leads to its `next` at once. */
interface State {
  takes?: (character: string) => boolean;
  next: State[];
}

/** A piece of a glob: given the state that follows it, its own first state. */
type Piece = (then: State) => State;

const one =
  (takes: State['takes']): Piece =>
  (then) => ({ takes, next: [then] });
const anyOne = one(() => true);
const either =
  (pieces: Piece[]): Piece =>
  (then) => ({ next: pieces.map((piece) => piece(then)) });
const inTurn =
  (pieces: Piece[]): Piece =>
  (then) =>
    pieces.reduceRight((state, piece) => piece(state), then);
const optional = (piece: Piece): Piece => either([piece, inTurn([])]);
const repeated =
  (piece: Piece): Piece =>
  (then) => {
    const again: State = { next: [then] };
    const first = piece(again);
    again.next.push(first);
    return first;
  };

const GROUPS: Record<string, (choice: Piece) => Piece> = {
  '?(': optional,
  '+(': repeated,
  '*(': (choice) => optional(repeated(choice)),
};

// An escape, a set, a range, the start of a group, or any other character.
const TOKEN = /\\.|\[[!^]?[^[\]]+\]|\{.\.\..\}|[?*+@!]\(|./gsu;
const closerOf = (token: string) => (token === '{' ? '}' : /^[?*+@!]?\($/.test(token) ? ')' : undefined);

function setOf(members: string): (character: string) => boolean {
  const ranges = [...members.matchAll(/\\?(.)(?:-\\?(.))?/gsu)];
  return (character) => ranges.some(([, from = '', to = from]) => from <= character && character <= to);
}

function pieceOf(token: string): Piece {
  if (token === '*') return optional(repeated(anyOne));
  if (token === '?') return anyOne;
  const [, from, to] = /^\{(.)\.\.(.)\}$/su.exec(token) ?? [];
  if (from) return one(setOf(`\\${from}-\\${to}`));
  const [, not, members] = /^\[([!^]?)(.+)\]$/su.exec(token) ?? [];
  if (members === undefined) return one((character) => character === token.replace(/^\\(?=.)/s, ''));
  const isMember = setOf(members);
  return one((character) => isMember(character) !== Boolean(not));
}

/** `refuse` is for what another dialect would read differently: matching nothing would look like a clean result. */
function parse(glob: string, refuse: (reason: string) => never): Piece {
  const tokens = glob.match(TOKEN) ?? [];
  let at = 0;
  function choicesUntil(closer?: string): Piece {
    const choices: Piece[][] = [[]];
    for (let token = tokens[at++]; token !== closer; token = tokens[at++]) {
      if (token === undefined) refuse(`it lacks a ${closer}`);
      if (token === '!(') refuse('!(...) must be the whole of it');
      if (token === '[') refuse('a set is written [abc], [a-z] or [!abc]');
      if (closer === '}' && token === '.' && tokens[at] === '.') refuse('a range has one character at each end');
      const inner = closerOf(token);
      const piece = inner ? choicesUntil(inner) : pieceOf(token);
      if (token === (closer === '}' ? ',' : '|')) choices.push([]);
      else choices.at(-1)?.push(GROUPS[token]?.(piece) ?? piece);
    }
    return either(choices.map(inTurn));
  }
  return choicesUntil();
}

function reachableFrom(states: State[]): Set<State> {
  const reached = new Set(states);
  // A set is iterated over what is added to it, too.
  for (const { takes, next } of reached) if (!takes) for (const state of next) reached.add(state);
  return reached;
}

/**
 * A test of names against a glob. It follows every way of matching side by side, so its time is bounded by the name's
 * length times the glob's. Glob libraries build a regular expression, which a few stars can keep busy for minutes.
 */
export function globMatcher(glob: string): (name: string) => boolean {
  function refuse(reason: string): never {
    throw new UnwedgeError('BadInput', `${JSON.stringify(glob.slice(0, 100))} is not a glob: ${reason}.`, {
      cure: 'Use *, ?, [a-z] and {a,b}, and put \\ before such a character to match it.',
    });
  }
  if (glob.length > MAX_LENGTH) refuse(`it is over ${MAX_LENGTH} characters`);
  const isNegated = glob.startsWith('!');
  const end: State = { next: [] };
  const start = reachableFrom([parse(isNegated ? glob.slice(1) : glob, refuse)(end)]);
  return (name) => {
    let states = start;
    for (const character of name) {
      if (states.size === 0) break;
      states = reachableFrom([...states].flatMap(({ takes, next }) => (takes?.(character) ? next : [])));
    }
    return name === glob || states.has(end) !== isNegated;
  };
}

export function matcherOfAny(globs: readonly string[]): (name: string) => boolean {
  const matchers = globs.map(globMatcher);
  return (name) => matchers.some((matches) => matches(name));
}

/** For a schema's `superRefine`, so that a bad glob is refused where it is written. */
export function checkGlobSyntax(glob: string, context: { addIssue(message: string): void }): void {
  try {
    globMatcher(glob);
  } catch (error) {
    if (!(error instanceof UnwedgeError)) throw error;
    context.addIssue(error.message.replace(/^.* (is not a glob.*)\.$/s, '$1'));
  }
}
