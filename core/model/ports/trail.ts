export interface Attribution {
  /** The caller's ARN, or the AWS service that acted. */
  deletedBy: string;
  deletedAt: string;
}

export interface Trail {
  /** The newest successful deletion of this resource that CloudTrail holds. Answers or fails within seconds. */
  findDeletion(resource: { type: string; physicalId: string }): Promise<Attribution | undefined>;
}
