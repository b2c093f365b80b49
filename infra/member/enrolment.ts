import { CustomResource, Duration } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Code, Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { functionBasics } from '../function-basics.ts';
import { ENROLMENT_SOURCE } from './enrolment-source.ts';

// The hub has two minutes, the provider three, and CloudFormation waits five: each can report the failure of the last.
const PROVIDER_TIMEOUT = Duration.minutes(3);
const SERVICE_TIMEOUT = Duration.minutes(5);

interface EnrolmentProps {
  enrolFunctionArn: string;
  repair: string;
  recreateIam: string;
  revert: string;
  /** References to what the hub will look for. Unlike `DependsOn`, they can be conditional. */
  waitsFor: string[];
}

/** A custom resource's provider must be in the stack's own region, so each member has a small one that asks the hub. */
export class Enrolment extends Construct {
  constructor(scope: Construct, id: string, props: EnrolmentProps) {
    super(scope, id);
    const provider = new LambdaFunction(this, 'Provider', {
      ...functionBasics(this),
      code: Code.fromInline(ENROLMENT_SOURCE),
      description: 'Enrols this account and region with the Unwedge hub',
      timeout: PROVIDER_TIMEOUT,
      memorySize: 256,
    });
    provider.addToRolePolicy(
      new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [props.enrolFunctionArn] }),
    );
    new CustomResource(this, 'Resource', {
      resourceType: 'Custom::UnwedgeEnrolment',
      serviceToken: provider.functionArn,
      serviceTimeout: SERVICE_TIMEOUT,
      properties: {
        Hub: props.enrolFunctionArn,
        Repair: props.repair,
        RecreateIam: props.recreateIam,
        Revert: props.revert,
        WaitsFor: props.waitsFor,
      },
    });
  }
}
