/** One operation of an RFC 6902 patch. */
export type PatchOperation =
  { op: 'add' | 'replace' | 'test'; path: string; value: unknown } | { op: 'remove'; path: string };

export interface UpdateRequest {
  type: string;
  /** The identifier under which Cloud Control has just read the resource. */
  identifier: string;
  /** It can hold secrets: it goes to forensics and nowhere else. */
  patch: PatchOperation[];
  /** Cloud Control carries out a request that repeats a token once. */
  token: string;
}

export type UpdateProgress =
  | { state: 'running' | 'succeeded'; requestId?: string }
  /** `code` is the name of the handler's error, never its text. `reason` is that text, for forensics alone. */
  | { state: 'failed'; code: string; reason?: string };

/** Changes a live resource through Cloud Control, or a function through Lambda. Neither replaces one. */
export interface ResourceUpdater {
  update(request: UpdateRequest): Promise<UpdateProgress>;
  /** Undefined once Cloud Control has forgotten the request. */
  progressOf(type: string, requestId: string): Promise<UpdateProgress | undefined>;
}
