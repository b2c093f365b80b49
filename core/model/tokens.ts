/** Every change set name and token of Unwedge's starts with this, which lets IAM and a Hook tell them apart. */
export const TOKEN_PREFIX = 'unwedge-';

/** Where in a template bucket Unwedge puts a template for the length of one update. */
export const STAGING_PREFIX = 'unwedge/';

export const updateToken = (operationId: string, phase: string, attempt: number): string =>
  `${TOKEN_PREFIX}${operationId}-${phase}-${attempt}`;

export const operationOfToken = (token: string): string | undefined =>
  token.startsWith(TOKEN_PREFIX) ? token.split('-')[1] : undefined;

/** On Unwedge's own stacks, with the value `hub` or `member`. */
export const COMPONENT_TAG = 'unwedge:component';
