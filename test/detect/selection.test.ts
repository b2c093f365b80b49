import { describe, expect, it } from 'vitest';
import { useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount();
const namesOf = ({ stacks }) => stacks.map(({ stackName }) => stackName);

describe('selecting stacks', () => {
  it('takes names, globs and filters', async () => {
    for (const name of ['prod-api', 'prod-web', 'test-api']) await aws.deploy(name, { News: r.topic() });
    expect(namesOf(await aws.scan({ targets: ['prod-*'] }))).toEqual(['prod-api', 'prod-web']);
    expect(namesOf(await aws.scan({ targets: ['*-web', 'test-api'] }))).toEqual(['prod-web', 'test-api']);
    expect(namesOf(await aws.scan({ include: ['*-api'], exclude: ['test-*'] }))).toEqual(['prod-api']);
    expect(namesOf(await aws.scan({ stacks: ['test-api'], exclude: ['test-*'] }))).toEqual([]);
  });

  it('finds nothing wrong with an empty account', async () => {
    expect(await aws.scan()).toMatchObject({ result: 'no-drift-detected', stacks: [] });
  });

  it.each([
    [{ stacks: ['App', 'app'] }, 'UnknownStack'],
    [{ targets: ['App', 'Nothing*'] }, 'UnknownStack'],
    [{ stacks: ['arn:aws:cloudformation:us-east-1:111111111111:stack/App/0000'] }, 'UnknownStack'],
    [{ stacks: ['arn:aws:cloudformation:eu-west-1:222222222222:stack/App/0000'] }, 'UnknownStack'],
    [{ stacks: ['App*'] }, 'BadInput'],
    [{ stacks: [''] }, 'BadInput'],
    [{ targets: ['App~*'] }, 'BadInput'],
  ])('refuses %j with %s, and writes nothing', async (request, name) => {
    await aws.deploy('App', { News: r.topic() });
    await aws.remove('App', 'News');
    await expect(aws.scan(request)).rejects.toMatchObject({ name });
    expect(aws.writes).toEqual([]);
  });

  it('says stack-missing for a named stack that once existed, with no memory of it', async () => {
    const { stackId } = await aws.deploy('App', { News: r.topic() });
    await aws.deleteStack('App');
    for (const asked of ['App', stackId]) {
      expect((await aws.scan({ stacks: [asked] })).findings).toMatchObject([{ verdict: 'stack-missing', stackId }]);
    }
    expect(aws.writes).toEqual([]);
  });

  it('leaves the findings of stacks that it did not select alone', async () => {
    for (const name of ['prod-api', 'test-api']) await aws.deploy(name, { News: r.topic() });
    await aws.remove('test-api', 'News');
    await aws.scan();
    await aws.deleteStack('test-api');
    expect((await aws.scan({ targets: ['prod-*'] })).findings).toEqual([]);
    expect(verdictsOf(await aws.stored())).toEqual(['confirmed test-api/News']);
  });

  it('stops at its deadline, and goes on from its cursor without missing or repeating a stack', async () => {
    const names = await aws.seed(4, { News: r.topic() });
    const parts = [];
    do parts.push(await aws.scan({ deadline: 0, cursor: parts.at(-1)?.cursor }));
    while (parts.at(-1).cursor);
    expect(parts.map(namesOf).sort()).toEqual(names.map((name) => [name]));
    expect(parts[0].result).toBe('scan-incomplete');
  });

  it('tells its progress', async () => {
    await aws.deploy('Root', { Child: aws.nested({ News: r.topic() }) });
    const steps = [];
    await aws.scan({ onProgress: ({ stacksDone, stacksTotal }) => steps.push([stacksDone, stacksTotal]) });
    expect(steps).toEqual([
      [1, 2],
      [2, 2],
    ]);
  });
});
