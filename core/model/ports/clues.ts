export interface StoppedTask {
  /** ECS's own text, which can quote a secret: only `explain` shows it. */
  reason: string;
  containers: { name: string; exitCode?: number | undefined; reason?: string | undefined }[];
}

/** Something that keeps a resource from being deleted. */
export interface Holder {
  id: string;
  /** It can hold a description that a user wrote: only `explain` shows it. */
  what: string;
}

/** Reads that tell why a deploy failed. A scan calls `hasImage` alone. Each fails with an `UnwedgeError`. */
export interface Clues {
  /** `version` is a tag or a digest. */
  hasImage(repository: string, version: string): Promise<boolean>;
  /** ECS keeps a stopped task for about an hour. */
  stoppedTasks(serviceArn: string): Promise<StoppedTask[]>;
  /** Empty for a type whose holders Unwedge cannot look for. */
  holdersOf(type: string, physicalId: string): Promise<Holder[]>;
}
