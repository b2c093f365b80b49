export type { ConfigInput as UnwedgeConfig } from '../core/hub/config/schema.ts';
export { readConfigFile } from './config-file.ts';
export { UnwedgeHub, type UnwedgeHubProps } from './hub/hub.ts';
export { UnwedgeHubStack } from './hub/hub-stack.ts';
export { UnwedgeMember, type UnwedgeMemberProps } from './member/member.ts';
export { UnwedgeMemberStack, type UnwedgeMemberStackProps } from './member/member-stack.ts';
export { UnwedgeStackSet, type UnwedgeStackSetProps } from './member/stack-set.ts';
