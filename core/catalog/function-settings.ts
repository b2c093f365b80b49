export const FUNCTION_TYPE = 'AWS::Lambda::Function';

/**
 * Cloud Control cannot be trusted to update a function whose code it cannot read, so these are set through Lambda
 * itself. Each has one shape in the template and in Lambda's API, and none passes a role.
 */
export const FUNCTION_SETTINGS = {
  DeadLetterConfig: true,
  Description: true,
  Environment: true,
  EphemeralStorage: true,
  Handler: true,
  MemorySize: true,
  Runtime: true,
  Timeout: true,
  TracingConfig: true,
} as const;

export const isFunctionSetting = (type: string, path: string): boolean =>
  type === FUNCTION_TYPE && Object.hasOwn(FUNCTION_SETTINGS, path.split('.')[0] ?? '');
