import { type ComponentChildren, createContext } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { number } from './format.ts';

/** While it is true, nothing is folded away or left for later. */
export const Printing = createContext(false);

/** For the first element of the item that is to take the focus. */
export interface Landing {
  ref?: (element: HTMLElement | null) => void;
  tabIndex?: number;
}

const LANDING: Landing = { ref: (element) => element?.focus(), tabIndex: -1 };

interface PagedProps<Item> {
  items: readonly Item[];
  step: number;
  item: (item: Item, landing: Landing, index: number) => ComponentChildren;
  frame?: (drawn: ComponentChildren) => ComponentChildren;
}

/** Draws the first few items and more on request, so the page opens at once however long a list is. */
export function Paged<Item>({ items, step, item, frame = (drawn) => drawn }: PagedProps<Item>) {
  const [count, setCount] = useState(step);
  const shown = useContext(Printing) ? items : items.slice(0, count);
  const firstNew = count > step ? count / 2 : undefined;
  return (
    <>
      {frame(shown.map((one, index) => item(one, index === firstNew ? LANDING : {}, index)))}
      {items.length > shown.length && (
        <button type="button" class="more" onClick={() => setCount(count * 2)}>
          Show more ({number(items.length - count)} left)
        </button>
      )}
    </>
  );
}

interface TableProps<Item> extends Pick<PagedProps<Item>, 'items' | 'step'> {
  columns: Record<string, (item: Item) => ComponentChildren>;
}

/** On a phone each row is a block, and each cell shows its own heading. */
export function Table<Item>({ items, step, columns }: TableProps<Item>) {
  return (
    <Paged
      items={items}
      step={step}
      item={(item, landing) => (
        <tr {...landing}>
          {Object.entries(columns).map(([heading, cell]) => (
            <td data-heading={heading}>
              <div>{cell(item)}</div>
            </td>
          ))}
        </tr>
      )}
      frame={(rows) => (
        <table>
          <thead>
            <tr>
              {Object.keys(columns).map((heading) => (
                <th>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>{rows}</tbody>
        </table>
      )}
    />
  );
}

export function List<Item>({
  items,
  step,
  line,
}: Pick<PagedProps<Item>, 'items' | 'step'> & { line: (item: Item) => ComponentChildren }) {
  return (
    <Paged
      items={items}
      step={step}
      item={(item, landing) => <li {...landing}>{line(item)}</li>}
      frame={(lines) => <ul>{lines}</ul>}
    />
  );
}
