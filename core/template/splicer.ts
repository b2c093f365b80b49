import { type Fields, isFields } from '../model/values.ts';
import type { Format } from './document.ts';
import type { AliasUse, Entry, Layout, Span } from './layout.ts';

/** How new entries are written beside existing ones. */
interface Style {
  flow: boolean;
  /** A line break and the indentation of the entries; undefined when they share a line. */
  newLine?: string;
  step: string;
  space: string;
}

/** Collects changes to a template's text and applies them at once, leaving every other character as it was. */
export class Splicer {
  readonly #text: string;
  readonly #format: Format;
  readonly #lineBreak: string;
  readonly #splices: (Span & { text: string })[] = [];

  constructor(text: string, format: Format) {
    this.#text = text;
    this.#format = format;
    this.#lineBreak = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  }

  /** New entries go first: after the last one, a block scalar or a comment could swallow them. */
  insert(map: Layout, fields: Fields): void {
    if (Object.keys(fields).length === 0) return;
    const style = this.#styleOf(map);
    const entries = this.#entries(fields, style);
    const [first] = map.entries;
    if (!first) this.#add(map.start + 1, entries);
    else if (style.newLine)
      this.#add(this.#lineStart(first.start) + this.#indentAt(first.start).length, entries + this.#separator(style));
    else this.#add(map.start + 1 + this.#match(/ */y, map.start + 1).length, entries + this.#separator(style));
  }

  replaceValue(map: Layout, { keyEnd, value }: Entry, replacement: unknown): void {
    const text = this.#value(replacement, this.#styleOf(map));
    const isInPlace = !value.prefixed && value.start < value.end && (value.flow || value.entries.length === 0);
    if (isInPlace && !text.startsWith(this.#lineBreak)) this.#add(value.start, text, value.end);
    else this.#add(keyEnd, `:${text.startsWith(this.#lineBreak) ? '' : ' '}${text}`, value.end);
  }

  replaceEntry(map: Layout, entry: Entry, fields: Fields): void {
    this.#add(entry.start, this.#entries(fields, this.#styleOf(map)), entry.end);
  }

  /** Gives an alias or an aliased mapping fields of its own, by making what it shares the value of a merge key. */
  overlay(map: Layout, { start, keyEnd, value }: Entry, fields: Fields): void {
    const afterColon = keyEnd + this.#match(/[ \t]*:/y, keyEnd).length;
    const [first] = value.entries;
    if (value.flow || !first) {
      this.#add(afterColon, ` { ${this.#entries(fields, { flow: true, step: '', space: ' ' })}, <<:`);
      this.#add(value.end, ' }');
      return;
    }
    const indent = `${this.#indentAt(start)} `;
    const style = { ...this.#styleOf(map), newLine: this.#lineBreak + indent };
    this.#add(afterColon, `${style.newLine}${this.#entries(fields, style)}${style.newLine}<<:`);
    if (this.#indentAt(first.start).length > indent.length) return;
    const from = this.#lineStart(first.start);
    for (const line of this.#text.slice(from, value.end).matchAll(/^ /gm)) this.#add(from + line.index, ' ');
  }

  remove(collection: Layout, doomed: Entry[]): void {
    for (const entry of doomed) {
      const comma = collection.flow ? this.#commaAfter(entry) : undefined;
      const end = comma === undefined ? entry.end : comma + 1;
      const restOfLine = this.#match(/[ \t]*(?:(?:#|\/\/)[^\r\n]*)?(?:\r\n?|\n|$)/y, end);
      const hasOwnLines = !collection.flow || (restOfLine !== '' && this.#startsLine(entry.start));
      if (hasOwnLines) this.#add(this.#lineStart(entry.start), '', end + restOfLine.length);
      else this.#add(entry.start, '', end + this.#match(/ */y, end).length);
    }
    const last = collection.entries.at(-1);
    if (!collection.flow || !last || !doomed.includes(last) || this.#commaAfter(last) !== undefined) return;
    const lastKept = collection.entries.findLast((entry) => !doomed.includes(entry));
    const comma = lastKept && this.#commaAfter(lastKept);
    if (comma !== undefined) this.#add(comma, '', comma + 1);
  }

  /** An alias whose anchor has been cut out is replaced by the value it stood for. */
  result(aliases: AliasUse[]): string {
    const cuts = this.#splices.filter(({ start, end }) => start < end);
    const isCut = (position: number) => cuts.some(({ start, end }) => start <= position && position < end);
    const inlined = aliases
      .filter((alias) => isCut(alias.targetStart) && !isCut(alias.start))
      .map(({ start, end, value }) => ({ start, end, text: JSON.stringify(value) }));
    let result = '';
    let position = 0;
    for (const { start, end, text } of [...this.#splices, ...inlined].sort(
      (a, b) => a.start - b.start || a.end - b.end,
    )) {
      result += this.#text.slice(position, start) + text;
      position = Math.max(position, end);
    }
    return result + this.#text.slice(position);
  }

  #add(start: number, text: string, end = start): void {
    this.#splices.push({ start, end, text });
  }

  #match(sticky: RegExp, position: number): string {
    sticky.lastIndex = position;
    return sticky.exec(this.#text)?.[0] ?? '';
  }

  #commaAfter({ end }: Entry): number | undefined {
    const position = end + this.#match(/(?:\s+|(?:#|\/\/)[^\r\n]*|\/\*[\s\S]*?\*\/)*/y, end).length;
    return this.#text[position] === ',' ? position : undefined;
  }

  #lineStart(position: number): number {
    let start = position;
    while (start > 0 && !'\r\n'.includes(this.#text.charAt(start - 1))) start--;
    return start;
  }

  #startsLine(position: number): boolean {
    const atLineStart = /(?<=(?:^|[\r\n])[ \t]*)/y;
    atLineStart.lastIndex = position;
    return atLineStart.test(this.#text);
  }

  #indentAt(position: number): string {
    return this.#match(/[ \t]*/y, this.#lineStart(position));
  }

  #styleOf(map: Layout): Style {
    const [first] = map.entries;
    const isMinified = this.#format === 'json' && first && this.#match(/:\S/y, first.keyEnd) !== '';
    const style = { flow: map.flow, step: '  ', space: isMinified ? '' : ' ' };
    if (!first || (map.flow && !this.#startsLine(first.start))) return style;
    const indent = this.#indentAt(first.start);
    const step = (map.flow && indent.slice(this.#indentAt(map.start).length)) || style.step;
    return { ...style, step, newLine: this.#lineBreak + indent };
  }

  #separator({ flow, newLine, space }: Style): string {
    return (flow ? ',' : '') + (newLine ?? space);
  }

  #entries(fields: Fields, style: Style): string {
    const entries = Object.entries(fields).map(([key, value]) => {
      const text = this.#value(value, style);
      return `${this.#scalar(key)}:${text.startsWith(this.#lineBreak) ? '' : style.space}${text}`;
    });
    return entries.join(this.#separator(style));
  }

  #value(value: unknown, style: Style): string {
    if (!isFields(value) || Object.keys(value).length === 0) return this.#scalar(value);
    if (!style.newLine) return `{${this.#entries(value, style)}}`;
    const newLine = style.newLine + style.step;
    const entries = newLine + this.#entries(value, { ...style, newLine });
    return style.flow ? `{${entries}${style.newLine}}` : entries;
  }

  /** JSON is valid YAML, so it serves for whatever could be misread without quotes. */
  #scalar(value: unknown): string {
    const isPlain =
      this.#format === 'yaml' &&
      typeof value === 'string' &&
      /^(?!Null$|True$|False$)[A-Z][a-z][A-Za-z]{2,}$/.test(value);
    return isPlain ? value : JSON.stringify(value);
  }
}
