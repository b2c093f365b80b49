import {
  CodeDeployClient,
  GetApplicationCommand,
  paginateListApplications,
  paginateListDeploymentGroups,
} from '@aws-sdk/client-codedeploy';
import { answers } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { amongChildren } from './runner/children.ts';
import { defineService } from './runner/declaration.ts';

const NAME = /^[\w+=,.@ -]+$/;
const common = { id: NAME, goneOn: ['ApplicationDoesNotExistException'] };

export const service = defineService<CodeDeployClient>({
  client: CodeDeployClient,
  eventSource: 'codedeploy.amazonaws.com',
  probes: {
    'AWS::CodeDeploy::Application': {
      ...common,
      deletedBy: { DeleteApplication: 'applicationName' },
      call: 'GetApplication',
      read: (aws, { id }) => answers(aws.send(new GetApplicationCommand({ applicationName: id }))),
      list: listOf(
        'ListApplications',
        (client) => paginateListApplications({ client }, {}),
        (page) => page.applications,
      ),
    },
    'AWS::CodeDeploy::DeploymentGroup': {
      ...common,
      needs: ['ApplicationName'],
      deletedBy: { DeleteDeploymentGroup: 'deploymentGroupName' },
      call: 'ListDeploymentGroups',
      read: amongChildren(
        ({ text }) => text('ApplicationName', NAME),
        (client: CodeDeployClient, applicationName) => paginateListDeploymentGroups({ client }, { applicationName }),
        (page) => page.deploymentGroups,
      ),
    },
  },
});
