import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { printable } from '../../../core/model/printable.ts';
import { number } from './format.ts';

/** Text from an account. Invisible characters are spelt out, so that one name cannot pass for another. */
export const Name = ({ text }: { text: string }) => <bdi>{printable(text)}</bdi>;

interface PagedProps<Item> {
  items: readonly Item[];
  step: number;
  children: (shown: Item[]) => ComponentChildren;
}

/** Draws the first few items and more on request, so the page opens at once however long a list is. */
export function Paged<Item>({ items, step, children }: PagedProps<Item>) {
  const [count, setCount] = useState(step);
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <button type="button" onClick={() => setCount(count * 2)}>
          Show more ({number(items.length - count)} left)
        </button>
      )}
    </>
  );
}

interface TableProps<Item> {
  items: readonly Item[];
  step: number;
  columns: Record<string, (item: Item) => ComponentChildren>;
}

export function Table<Item>({ items, step, columns }: TableProps<Item>) {
  return (
    <Paged items={items} step={step}>
      {(shown) => (
        <div class="scrolls">
          <table>
            <thead>
              <tr>
                {Object.keys(columns).map((heading) => (
                  <th>{heading}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((item) => (
                <tr>
                  {Object.values(columns).map((cell) => (
                    <td>{cell(item)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Paged>
  );
}
