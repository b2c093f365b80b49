import { render } from 'preact';
import { DATA_ELEMENT_ID, type PageData } from '../data.ts';
import { Coverage } from './coverage.tsx';
import { Deadlines } from './deadlines.tsx';
import { Findings } from './findings.tsx';
import { moment } from './format.ts';
import { Glance, OpenOperations, StuckStacks, Warnings } from './overview.tsx';
import { Printing } from './paged.tsx';

async function unpack(): Promise<PageData> {
  const text = atob(document.getElementById(DATA_ELEMENT_ID)?.textContent ?? '');
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

const root = document.body.appendChild(document.createElement('main'));

function show(data: PageData): void {
  const draw = (isPrinting: boolean) =>
    render(
      <Printing.Provider value={isPrinting}>
        <header>
          <h1>Unwedge</h1>
          <p>Written {moment(data.generatedAt)}. Ages and deadlines count from now.</p>
        </header>
        <Warnings data={data} />
        <Glance data={data} />
        <Deadlines findings={data.findings} />
        <StuckStacks findings={data.findings} />
        <OpenOperations operations={data.operations} />
        <Findings findings={data.findings} />
        <Coverage places={data.coverage} />
      </Printing.Provider>,
      root,
    );
  draw(false);
  // The browser lays the printout out as soon as the listener returns, so a change of state would come too late.
  addEventListener('beforeprint', () => draw(true));
  addEventListener('afterprint', () => draw(false));
}

unpack().then(show, () =>
  render(
    <p class="warning">
      This report could not be opened: the file is damaged, or the browser is too old. Write it again with{' '}
      <code>unwedge report</code>.
    </p>,
    root,
  ),
);
