const ROLE = /^arn:([^:]+):iam::(\d{12}):role\/(?:.*\/)?([^/]+)$/;

/** A session's ARN leaves out its role's path. Role names are unique in an account whatever the path. */
function isSessionOf(roleArn: string, callerArn: string): boolean {
  const [, partition, account, name] = ROLE.exec(roleArn) ?? [];
  return name !== undefined && callerArn.startsWith(`arn:${partition}:sts::${account}:assumed-role/${name}/`);
}

export function isApprover(approvers: readonly string[], callerArn: string): boolean {
  return approvers.some((approver) => approver === callerArn || isSessionOf(approver, callerArn));
}
