// Opening a root, errors and warnings, flags, run-once and private files.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { Readable } from 'node:stream';
import test from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { CubbyError, openRoot } from 'libcubby';

import { isPending, newHome, newRoot, startNode, warningsOf } from './support.mjs';

const modeOf = (path) => fs.statSync(path).mode & 0o777;

test('the root follows the scope and the parent', (t) => {
  const top = newHome(t);

  assert.equal(openRoot('app').path, `${top}/run/app`);
  assert.equal(modeOf(`${top}/run/app`), 0o700);
  assert.match(openRoot('b', { scope: 'boot' }).path, /\/home\/\.local\/state\/b\/run-\w{8}$/);
  assert.equal(openRoot('b', { scope: 'persistent' }).path, `${top}/home/.local/state/b/keep`);
  assert.equal(openRoot('b', { parent: top }).path, `${top}/b-${process.geteuid()}`);
});

test('a squatted root is EACCES, with its reason and path', (t) => {
  const top = newHome(t);
  const path = `${top}/run/app`;

  fs.symlinkSync(top, path);
  assert.throws(() => openRoot('app'), CubbyError);
  assert.throws(() => openRoot('app'), {
    ...{ name: 'CubbyError', code: 'EACCES', errno: -13, reason: 'squatted', path },
    message: /^cubby: .*Permission denied/,
  });
});

test('a warning goes through process.emitWarning, or is an error when strict', async (t) => {
  const path = `${newHome(t)}/run/app`;

  fs.mkdirSync(path, 0o755);
  assert.throws(() => openRoot('app', { strict: true }), { code: 'EACCES', path });
  fs.chmodSync(path, 0o755);

  const warnings = await warningsOf(() => openRoot('app'));

  assert.deepEqual(
    warnings.map((warning) => [warning.name, warning.code, warning.reason, warning.path]),
    [['CubbyWarning', 'CUBBY_UNSAFE', 'unsafe', path]],
  );
});

for (const exits of [false, true]) {
  test(`a warning is printed once ${exits ? 'despite' : 'without'} process.exit()`, async (t) => {
    fs.mkdirSync(`${newHome(t)}/run/app`, 0o755);

    const body = (cubby, now) => cubby.openRoot('app') && now && process.exit();
    const { stderr } = await startNode(t, body, exits).ended;

    assert.equal(stderr.match(/CubbyWarning/g)?.length, 1, stderr);
  });
}

test('a removed root is ESTALE, and a closed one EBADF', async (t) => {
  const root = newRoot(t);

  fs.rmdirSync(root.path);
  assert.throws(() => root.setFlag('f'), { code: 'ESTALE', reason: 'stale' });
  root.close();
  assert.throws(() => root.setFlag('f'), { code: 'EBADF', message: /root is closed/ });
  await assert.rejects(root.lock('n'), { code: 'EBADF' });
  await assert.rejects(root.removeSpill('n'), { code: 'EBADF' });
});

test('a flag is won once, and can be tested and cleared', (t) => {
  const root = newRoot(t);

  assert.deepEqual([root.testFlag('f'), root.setFlag('f')], [false, true]);
  assert.deepEqual([root.testFlag('f'), root.setFlag('f')], [true, false]);
  root.clearFlag('f');
  root.clearFlag('f');
  assert.equal(root.testFlag('f'), false);
});

// Node exports OpenSSL's SHA-256 functions, which the library's must not be bound to.
test('a key adds its SHA-256 to the name', (t) => {
  const root = newRoot(t);
  const key = '/srv/prój';

  root.setFlag('f', { key });
  assert.deepEqual(fs.readdirSync(root.path), [
    `f-${createHash('sha256').update(key).digest('hex').slice(0, 16)}.flag`,
  ]);
});

test('waiting for a flag ends when it is set, at the deadline, or on abort', async (t) => {
  const root = newRoot(t);
  const waiting = root.waitForFlag('f');

  await assert.rejects(root.waitForFlag('f', { timeout: 10 }), { code: 'ETIMEDOUT' });

  const controller = new AbortController();
  const aborted = root.waitForFlag('f', { signal: controller.signal });

  controller.abort();
  await assert.rejects(aborted, { name: 'AbortError' });
  assert.ok(await isPending(waiting));
  startNode(t, (cubby) => cubby.openRoot('app').setFlag('f'));
  await waiting;
});

test('once runs until it has succeeded, and the others wait for that', async (t) => {
  const root = newRoot(t);
  let runs = 0;
  let finished = false;
  const work = async () => {
    await setTimeout(5);
    if (++runs === 1) throw new Error('the first try fails');
    finished = true;
  };
  const caller = () => root.once('o', work).then((ran) => finished && String(ran), String);

  assert.deepEqual(await Promise.all([caller(), caller(), caller(), caller()]), [
    'Error: the first try fails',
    'true',
    'false',
    'false',
  ]);
  assert.deepEqual(fs.readdirSync(root.path), ['o.done']);
});

test('a spill is private, replaced whole, and removed', async (t) => {
  const root = newRoot(t);
  const path = await root.spill('s', Readable.from(['a\0', Buffer.from('b')]));

  assert.equal(path, root.spillPath('s'));
  assert.deepEqual([fs.readFileSync(path, 'utf8'), modeOf(path)], ['a\0b', 0o600]);
  await assert.rejects(root.spill('s', ['c', 7]), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.equal(fs.readFileSync(path, 'utf8'), 'a\0b');
  await root.removeSpill('s');
  assert.deepEqual(fs.readdirSync(root.path), []);
});

test('a nameless spill is a private descriptor', (t) => {
  const fd = newRoot(t).openSpill();

  fs.writeSync(fd, 'abc');

  const { nlink, mode, size } = fs.fstatSync(fd);

  fs.closeSync(fd);
  assert.deepEqual([nlink, mode & 0o777, size], [0, 0o600, 3]);
});

test('a scratch directory goes with its content, however the work ends', async (t) => {
  const root = newRoot(t);
  const fill = (path) => fs.mkdirSync(`${path}/a/b`, { recursive: true }) && modeOf(path);

  assert.equal(await root.withScratch(fill), 0o700);
  await assert.rejects(
    root.withScratch((path) => fill(path) && assert.fail('mine')),
    /mine/,
  );

  const scratch = root.openScratch();

  fill(scratch.path);
  scratch.closeSync();
  await scratch.close();
  assert.deepEqual(fs.readdirSync(root.path), []);
});
