import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { printable } from '../../../core/model/printable.ts';
import type { PageStep } from '../data.ts';

/** Text from an account. Invisible characters are spelt out, so that one name cannot pass for another. */
export const Name = ({ text }: { text: string }) => <bdi>{printable(text)}</bdi>;

const spelt = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Two values can differ in whitespace alone. Each space gets a dot that is not copied, and any other kind is spelt out. */
export function Value({ text }: { text: string }) {
  const parts = printable(text)
    .replace(/[^\S ]/g, spelt)
    .split(/( )/);
  return <bdi class="value">{parts.map((part) => (part === ' ' ? <span class="space"> </span> : part))}</bdi>;
}

/** A sentence of Unwedge's, with its `code` set apart. */
export const Sentence = ({ text }: { text: string }) => (
  <bdi>
    {printable(text)
      .split(/`([^`]+)`/)
      .map((part, index) => (index % 2 ? <code>{part}</code> : part))}
  </bdi>
);

function Command({ text }: { text: string }) {
  const code = useRef<HTMLElement>(null);
  const [label, setLabel] = useState('Copy');
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setLabel('Copied');
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      setLabel('Selected');
    }
  }
  return (
    <div class="command">
      <code ref={code}>
        {text.split(/( +)/).map((part, index) => (index % 2 ? part : <span class="word">{part}</span>))}
      </code>
      <button type="button" aria-live="polite" onClick={copy} onBlur={() => setLabel('Copy')}>
        {label}
      </button>
    </div>
  );
}

export const Steps = ({ steps }: { steps: PageStep[] }) => (
  <div class="steps">
    {steps.map((step) =>
      typeof step === 'string' ? (
        <p>
          <Sentence text={step} />
        </p>
      ) : (
        <Command text={printable(step.command)} />
      ),
    )}
  </div>
);

/** Those without a value are left out. */
export const Facts = ({ facts }: { facts: Record<string, ComponentChildren> }) => (
  <dl>
    {Object.entries(facts).map(([label, fact]) =>
      fact ? (
        <>
          <dt>{label}</dt>
          <dd>{typeof fact === 'string' ? <Name text={fact} /> : fact}</dd>
        </>
      ) : null,
    )}
  </dl>
);

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;
