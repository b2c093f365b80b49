import {
  OrganizationsClient,
  paginateListAccountsForParent,
  paginateListOrganizationalUnitsForParent,
} from '@aws-sdk/client-organizations';
import type { Directory } from '../../core/hub/ports.ts';
import { assumeRoleLazily } from '../aws/assume-role.ts';
import { callAws } from '../aws/errors.ts';
import { allOf } from '../aws/paging.ts';
import { clientConfig } from '../aws/session.ts';

// Organizations throttles early, and a fleet's listing is hundreds of calls.
const MAX_ATTEMPTS = 10;

/** Only the management account and delegated administrators may list accounts. Any other hub needs `listingRole`. */
export function awsDirectory(listingRole: string | undefined): Directory {
  const credentials = listingRole ? assumeRoleLazily({ RoleArn: listingRole, RoleSessionName: 'unwedge' }) : undefined;
  const client = new OrganizationsClient(clientConfig({ credentials, maxAttempts: MAX_ATTEMPTS }));
  return {
    accountsIn: (ParentId) =>
      callAws('organizations:ListAccountsForParent', async () => {
        const accounts = await allOf(paginateListAccountsForParent({ client }, { ParentId }), (page) => page.Accounts);
        // An account that is pending closure still runs its stacks.
        return accounts.flatMap(({ Id, State, Status }) =>
          Id ? { id: Id, isActive: !['SUSPENDED', 'CLOSED'].includes(State ?? Status ?? '') } : [],
        );
      }),
    unitsIn: (ParentId) =>
      callAws('organizations:ListOrganizationalUnitsForParent', () =>
        allOf(paginateListOrganizationalUnitsForParent({ client }, { ParentId }), (page) =>
          page.OrganizationalUnits?.flatMap(({ Id }) => Id ?? []),
        ),
      ),
  };
}
