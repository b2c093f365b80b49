/** The one place where templates, parameters and AWS's own texts may be kept. */
export interface Forensics {
  save(operationId: string, name: string, text: string): Promise<void>;
  load(operationId: string, name: string): Promise<string | undefined>;
  /** Where a person finds the operation's files. */
  locate(operationId: string): string;
}
