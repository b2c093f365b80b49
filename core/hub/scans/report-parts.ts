import { resultOf, type ScanReport } from '../../scan/report.ts';

// Packed, this much JSON is far below DynamoDB's 400 KB, and a page of parts is below Lambda's 6 MB.
const PART_CHARACTERS = 300_000;

/** Reports whose lists, joined in order, are this one's. Each has the result of its own entries. */
export function splitReport(report: ScanReport): ScanReport[] {
  const lists = (Object.keys(report) as (keyof ScanReport)[]).filter((field) => Array.isArray(report[field]));
  const emptyLists = () => Object.fromEntries(lists.map((list) => [list, []]));
  const newPart = (): ScanReport => ({ ...report, ...emptyLists(), cursor: undefined });
  let part = newPart();
  const parts = [part];
  let size = 0;
  for (const list of lists) {
    for (const entry of report[list] as unknown[]) {
      if (size > PART_CHARACTERS) {
        part = newPart();
        parts.push(part);
        size = 0;
      }
      (part[list] as unknown[]).push(entry);
      size += JSON.stringify(entry).length;
    }
  }
  return parts.map((each) => ({ ...each, result: resultOf(each) }));
}
