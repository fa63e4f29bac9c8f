// What tests/scenarios cannot say of searches, chmod and owners: iterators and bad arguments.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

import { openDir } from 'libcubby';

function workspace(t) {
  const path = mkdtempSync(join(tmpdir(), 'cubby-test.'));
  const dir = openDir(path);

  t.after(() => {
    dir.close();
    rmSync(path, { recursive: true });
  });
  return { path, dir };
}

test('a search streams, and gives its descriptors back when it is left', async (t) => {
  const { path, dir } = workspace(t);
  const descriptors = () => readdirSync('/dev/fd').length;

  mkdirSync(join(path, 'many'));
  for (let i = 0; i < 300; i++) writeFileSync(join(path, `many/${i}`), 'x');

  const before = descriptors();

  for await (const first of dir.find('.', { withStats: true })) {
    assert.deepEqual([first.name, first.type], ['many', 'directory']);
    assert.ok(descriptors() > before);
    break;
  }
  assert.equal(descriptors(), before);
  assert.equal([...dir.findSync()].length, 301);
  assert.deepEqual([...dir.findSync('many', { glob: '7' })], ['many/7']);
  await assert.rejects(dir.find('.', { glob: '!a' }).next(), /negation/);
});

test('modes and owners are checked, and set', (t) => {
  const { dir } = workspace(t);
  const uid = process.geteuid() || 61001;
  const gid = process.geteuid() === 0 ? 61005 : process.getegid();

  dir.writeFileSync('f', 'x', { edit: true });
  assert.throws(() => dir.chmodSync('f', 2 ** 32), RangeError);
  assert.throws(() => dir.copySync('f', 'g', { owner: { uid } }), TypeError);
  assert.throws(() => dir.copySync('f', 'g', { owner: { uid: -1, gid } }), RangeError);
  dir.chmodSync('f', 0o500);
  dir.copySync('f', 'g', { owner: { uid, gid } });

  const copied = dir.statSync('g');

  assert.deepEqual([copied.uid, copied.gid, copied.mode], [uid, gid, 0o500]);
});
