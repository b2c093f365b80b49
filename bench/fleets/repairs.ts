import type { Verb } from '../../core/model/verbs.ts';
import { listableTemplate, TABLE } from './listable.ts';

/** What AWS takes for a change set, a Cloud Control update, and each in-progress status of a stack of any size. */
export const STEP_MS = 5_000;
export const TABLE_RESTORE_MS = 60_000;

export interface RepairKind {
  verb: Verb;
  /** The damaged resources take these in turn. */
  resources: [type: string, properties: object][];
  damage:
    | 'deleted'
    | 'just-deleted'
    | 'pending-deletion'
    | 'namesake'
    | 'modified'
    | 'failed-rollback'
    | 'failed-update';
  isNested?: boolean;
}

const queue: RepairKind['resources'] = [['AWS::SQS::Queue', { VisibilityTimeout: 60 }]];
const topic: RepairKind['resources'] = [['AWS::SNS::Topic', { DisplayName: 'Orders' }]];
const group: RepairKind['resources'] = [['AWS::EC2::SecurityGroup', { GroupDescription: 'Web' }]];
const backedUp = { ...TABLE, PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true } };

export const REPAIR_KINDS: Record<string, RepairKind> = {
  forget: { verb: 'forget', resources: [['AWS::DynamoDB::Table', TABLE]], damage: 'deleted' },
  recreate: { verb: 'recreate', resources: [...queue, ...topic], damage: 'deleted' },
  'recreate-blocked': { verb: 'recreate', resources: queue, damage: 'just-deleted' },
  rebuild: { verb: 'recreate', resources: group, damage: 'deleted' },
  'rebuild-nested': { verb: 'recreate', resources: group, damage: 'deleted', isNested: true },
  restore: {
    verb: 'restore',
    resources: [
      ['AWS::KMS::Key', {}],
      ['AWS::SecretsManager::Secret', { GenerateSecretString: {} }],
    ],
    damage: 'pending-deletion',
  },
  'restore-table': { verb: 'restore', resources: [['AWS::DynamoDB::Table', backedUp]], damage: 'deleted' },
  adopt: { verb: 'adopt', resources: [['AWS::Logs::LogGroup', { RetentionInDays: 30 }]], damage: 'namesake' },
  revert: { verb: 'revert', resources: topic, damage: 'modified' },
  accept: { verb: 'accept', resources: topic, damage: 'modified' },
  'continue-rollback': { verb: 'continue-rollback', resources: topic, damage: 'failed-rollback' },
  'roll-back': { verb: 'roll-back', resources: topic, damage: 'failed-update' },
};

/** Each is a stack of that name. */
export const REPAIR_SIZES = { usual: { resources: 50, damaged: 2 }, tenfold: { resources: 500, damaged: 20 } };
export type RepairSize = keyof typeof REPAIR_SIZES;

/** The template, in which an Output reads the first of the resources that are to be damaged, and their logical ids. */
export function repairTemplate({ resources }: RepairKind, size: RepairSize, changes: object = {}) {
  const { resources: total, damaged } = REPAIR_SIZES[size];
  const ids = Array.from({ length: damaged }, (_, index) => `Damaged${index}`);
  const { Resources } = JSON.parse(listableTemplate(total - damaged));
  for (const [index, id] of ids.entries()) {
    const [Type, properties] = resources[index % resources.length] ?? [];
    Resources[id] = { Type, Properties: { ...properties, ...changes } };
  }
  return { ids, template: { Resources, Outputs: { First: { Value: { Ref: ids[0] } } } } };
}
