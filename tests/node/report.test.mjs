// status, doctor and clean: what Node adds to the rows in tests/scenarios.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import test from 'node:test';

import { CubbyError, doctor } from 'libcubby';

import { COMMAND, newRoot, scratch } from './support.mjs';

function asJson({ code, path = '', ...item }) {
  return { ...item, path, errno: code === undefined ? 0 : os.constants.errno[code] };
}

test('reports are those of the command', async (t) => {
  const root = newRoot(t);
  const lock = await root.lock('n');

  fs.symlinkSync('nowhere', `${root.path}/odd.flag`);
  for (const [verb, items] of [
    ['status', await root.status()],
    ['status', root.statusSync()],
    ['doctor', doctor('app')],
  ]) {
    const { stdout } = spawnSync(COMMAND, ['-a', 'app', verb, '--json'], { env: process.env });

    assert.deepEqual(items.map(asJson), JSON.parse(stdout).items);
  }
  assert.deepEqual(root.statusSync()[0], {
    ...{ kind: 'lock', name: 'n', state: 'held', path: `${root.path}/n.lock` },
    ...{ detail: '', holders: [process.pid], code: undefined },
  });
  lock.release();
});

test('doctor takes the options of a root, and makes nothing', (t) => {
  const parent = scratch(t);
  const path = `${parent}/app-${process.geteuid()}`;
  const rootItem = (strict) => doctor('app', { parent, strict }).find((i) => i.kind === 'root');

  assert.deepEqual([rootItem(false).state, rootItem(false).path], ['missing', path]);
  fs.mkdirSync(path, 0o755);
  assert.deepEqual([rootItem(false).code, rootItem(true).code], [undefined, 'EACCES']);
  assert.throws(() => doctor('a/b'), { code: 'EINVAL' });
});

for (const method of ['clean', 'cleanSync']) {
  test(`a failed ${method} throws with its whole report`, async (t) => {
    const root = newRoot(t);
    const clean = async (options) => root[method](options);

    fs.symlinkSync('nowhere', `${root.path}/a.lock`);
    root.tryLock('b').abandon();

    const error = await clean({ force: true }).catch((thrown) => thrown);

    assert.ok(error instanceof CubbyError);
    assert.deepEqual([error.code, error.path], ['EACCES', `${root.path}/a.lock`]);
    assert.deepEqual(
      error.items.map(({ state }) => state),
      ['failed', 'removed'],
    );
    await assert.rejects(clean({ dry: true }), TypeError);
  });
}
