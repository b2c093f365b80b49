import { openApi } from '../../adapters/api/client.ts';
import { awsSimulator } from '../../adapters/doctor/simulator.ts';
import { checkPermissions, type Intent } from '../../core/doctor/permissions.ts';
import { type DoctorCheck, failed, notTried, passed, reportOn } from '../../core/doctor/report.ts';
import { checkEnrolment, checkKillSwitch } from '../../core/doctor/service.ts';
import { checkStore } from '../../core/doctor/store.ts';
import { ApiProblem } from '../../core/hub/api/problem.ts';
import { hasCode, UnwedgeError } from '../../core/model/errors.ts';
import { gather } from '../backends/backend.ts';
import { home, type LocalPorts, localStore, openLocalPorts } from '../backends/local-ports.ts';
import type { CommonOptions, Invocation } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';
import { doctorLines } from '../render/doctor.ts';

type DoctorOptions = CommonOptions & Intent;

export async function doctor({ options, terminal }: Invocation<Intent>): Promise<Outcome> {
  terminal.progress('Checking');
  const report = reportOn(await (options.api ? checkService(options.api, options) : checkOwnAccess(options)));
  return {
    json: report,
    lines: () => doctorLines(report),
    exitCode: report.result === 'not-ready' ? EXIT.error : EXIT.done,
  };
}

async function checkOwnAccess(options: DoctorOptions): Promise<DoctorCheck[]> {
  const store = await checkStore(localStore(), home());
  let ports: LocalPorts;
  try {
    ports = await openLocalPorts(options);
  } catch (error) {
    const signIn = hasCode(error, 'NoRegion')
      ? [failed('region', error), notTried('credentials')]
      : [failed('credentials', error)];
    return [store, ...signIn, notTried('permissions')];
  }
  const { cloud, session, callerArn } = ports;
  return [
    store,
    passed('region', cloud.place.region),
    passed('credentials', callerArn),
    ...(await checkPermissions(options, cloud, awsSimulator(session, callerArn))),
  ];
}

async function checkService(url: string, { account, region, profile, repair = false }: DoctorOptions) {
  try {
    const api = await openApi(url, { region, profile });
    const killSwitch = await api('getKillSwitch');
    const { items } = await gather((cursor) => api('listCoverage', { query: { account, region, cursor } }));
    return [
      passed('api', `${url} admits these credentials.`),
      ...checkEnrolment(items),
      checkKillSwitch(killSwitch, repair),
    ];
  } catch (thrown) {
    const error = thrown instanceof ApiProblem ? new UnwedgeError('AwsFailure', thrown.message) : thrown;
    if (hasCode(error, 'NoRegion')) return [failed('region', error), notTried('api')];
    if (hasCode(error, 'NoCredentials')) return [failed('credentials', error), notTried('api')];
    return [failed('api', error), notTried('enrolment')];
  }
}
