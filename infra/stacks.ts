import type { App } from 'aws-cdk-lib';
import type { UnwedgeHubProps } from './hub/hub.ts';
import { UnwedgeHubStack } from './hub/hub-stack.ts';
import { UnwedgeMemberStack } from './member/member-stack.ts';
import { UnwedgeStackSet } from './member/stack-set.ts';

/** The app that this repository deploys. */
export function addStacks(app: App, props: UnwedgeHubProps) {
  const { config, permissionsBoundaryName } = props;
  const hub = new UnwedgeHubStack(app, 'Unwedge', props);
  const member = new UnwedgeMemberStack(app, 'UnwedgeMember', { permissionsBoundaryName });
  if (config?.organization?.stackSet) {
    new UnwedgeStackSet(app, 'UnwedgeStackSet', { config, permissionsBoundaryName }).addStackDependency(hub);
  }
  return { hub, member };
}
