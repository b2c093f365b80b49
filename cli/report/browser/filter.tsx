import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { PageFinding } from '../data.ts';

export const FILTER_LABELS = {
  search: 'Search',
  verdict: 'Verdict',
  account: 'Account',
  region: 'Region',
  stack: 'Stack',
  type: 'Type',
  resource: 'Resource',
} as const;
export type FilterName = keyof typeof FILTER_LABELS;
export type Filter = Partial<Record<FilterName, string>>;

export const chosenIn = (filter: Filter) =>
  Object.entries(filter).filter(([name, value]) => value && Object.hasOwn(FILTER_LABELS, name)) as [
    FilterName,
    string,
  ][];

const hashOf = (filter: Filter) => `#${new URLSearchParams(chosenIn(filter))}`;
const currentFilter = (): Filter =>
  Object.fromEntries(chosenIn(Object.fromEntries(new URLSearchParams(location.hash.slice(1)))));

/** The filter is kept in the address alone, so the controls and the list agree after Back, a reload or a link. */
export function setFilter(filter: Filter, how: 'pushState' | 'replaceState' = 'pushState'): void {
  history[how](null, '', hashOf(filter));
  dispatchEvent(new PopStateEvent('popstate'));
}

export function useFilter(): Filter {
  const [filter, setCurrent] = useState(currentFilter);
  useLayoutEffect(() => {
    addEventListener('popstate', () => setCurrent(currentFilter()));
    if (filter.resource) goToFindings();
  }, []);
  return filter;
}

export function goToFindings(): void {
  const section = document.getElementById('findings');
  section?.focus({ preventScroll: true });
  section?.scrollIntoView();
}

type Subject = Pick<PageFinding, 'account' | 'region' | 'stackPath' | 'logicalId'>;

export function FindingLink({ to, children }: { to: Subject; children: ComponentChildren }) {
  const filter = { account: to.account, region: to.region, stack: to.stackPath, resource: to.logicalId };
  function follow(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setFilter(filter);
    goToFindings();
  }
  return (
    <a href={hashOf(filter)} onClick={follow}>
      {children}
    </a>
  );
}
