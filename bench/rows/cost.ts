import { METRIC_UNITS } from '../../core/hub/health.ts';
import { mixTemplates } from '../fleets/mix.ts';
import type { Settings } from '../model.ts';
import { withAws } from '../stage.ts';

const SCANS_A_MONTH = 730;

/** US dollars, on demand in us-east-1, with no free tier. */
const PRICES = {
  lambdaGbSecond: 0.0000133334,
  lambdaRequest: 0.2 / 1e6,
  transition: 0.025 / 1e3,
  readUnit: 0.125 / 1e6,
  writeUnit: 0.625 / 1e6,
  logByte: 0.5 / 1e9,
  // The dearest of each kind: an S3 list, and a CloudWatch request.
  s3Request: 0.005 / 1e3,
  otherRequest: 0.01 / 1e3,
  alarm: 0.1,
  metric: 0.3,
  key: 1,
};

/** The service as deployed, with its hourly schedule, on the mix. The second scan stands for every scan of the month. */
function costOfAccount(stacks: number, seed: number) {
  return withAws(async (aws) => {
    await aws.seedFleet({ templates: await mixTemplates(seed), stacks, seed });
    const { types, workerMegabytes } = await aws.installService();
    await aws.startModel(1);
    await aws.runScheduledScan();
    const counted = await aws.countScheduledScan();
    const countOf = (type: string) => types.filter((one) => one === type).length;
    const monthly = {
      // The whole scan is billed at the worker's size.
      lambda:
        SCANS_A_MONTH *
        ((counted.seconds * workerMegabytes * PRICES.lambdaGbSecond) / 1024 +
          counted.invocations * PRICES.lambdaRequest),
      stepFunctions: SCANS_A_MONTH * counted.transitions * PRICES.transition,
      dynamoDb: SCANS_A_MONTH * (counted.readUnits * PRICES.readUnit + counted.writeUnits * PRICES.writeUnit),
      other:
        SCANS_A_MONTH *
        (counted.logBytes * PRICES.logByte +
          counted.s3Requests * PRICES.s3Request +
          counted.otherPaidRequests * PRICES.otherRequest),
    };
    const fixed =
      countOf('AWS::CloudWatch::Alarm') * PRICES.alarm +
      countOf('AWS::KMS::Key') * PRICES.key +
      Object.keys(METRIC_UNITS).length * PRICES.metric;
    const byUse = Object.values(monthly).reduce((sum, dollars) => sum + dollars);
    return { counted, monthly, fixed, byUse };
  });
}

const STACKS_AN_ACCOUNT = 1000;

/** A larger fleet is many accounts of that size under one hub. */
export async function cost({ seed }: Settings) {
  const [ten, account] = await Promise.all([costOfAccount(10, seed), costOfAccount(STACKS_AN_ACCOUNT, seed)]);
  const costOfFleet = (stacks: number) => account.fixed + (account.byUse * stacks) / STACKS_AN_ACCOUNT;
  const dollarsAMonth = { 10: ten.fixed + ten.byUse, 1000: costOfFleet(1000), 100000: costOfFleet(100_000) };
  return { ten, account, dollarsAMonth };
}
