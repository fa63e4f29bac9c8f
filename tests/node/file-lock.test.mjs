// Locks on a file: what JavaScript adds to the rows in tests/scenarios.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { setImmediate } from 'node:timers/promises';

import { lockFile, lockFileSync, withFileLock } from 'libcubby';

import { descriptorsUnder, scratch } from './support.mjs';

test('the three forms exclude each other, and readers share', async (t) => {
  const path = `${scratch(t)}/data`;
  const busy = { reason: 'busy', path };
  const writer = await lockFile(path);

  assert.throws(() => lockFileSync(path, { timeout: 0 }), { code: 'EAGAIN', ...busy });
  await assert.rejects(withFileLock(path, assert.fail, { timeout: 5 }), {
    code: 'ETIMEDOUT',
    ...busy,
  });
  writer.release();

  const reader = lockFileSync(path, { shared: true });

  assert.equal(await withFileLock(path, (lock) => lock.ownerDied, { shared: true }), false);
  await assert.rejects(lockFile(path, { timeout: 0 }), busy);
  reader.release();
});

test('a crowd costs no descriptors, and is served in order less those that gave up', async (t) => {
  const top = scratch(t);
  const held = lockFileSync(`${top}/data`);
  const controller = new AbortController();
  const numbers = [...Array(300).keys()];
  const served = [];
  const all = Promise.allSettled(
    numbers.map((number) =>
      withFileLock(`${top}/data`, () => setImmediate(served.push(number)), {
        signal: number % 3 === 1 ? undefined : controller.signal,
      }),
    ),
  );

  assert.equal(descriptorsUnder(top), 1);
  controller.abort();
  held.release();
  await all;
  assert.deepEqual(
    served,
    numbers.filter((number) => number % 3 === 1),
  );
});

test('a relative path means what it meant at the call, as the kernel reads it', async (t) => {
  const top = scratch(t);
  const before = process.cwd();

  fs.mkdirSync(`${top}/a/b`, { recursive: true });
  fs.symlinkSync('a/b', `${top}/link`);
  process.chdir(top);

  const held = lockFileSync('a/data');
  const waiting = lockFile('link/../data');

  process.chdir(before);
  held.check();
  held.release();
  (await waiting).release();
  assert.deepEqual(fs.readdirSync(top).sort(), ['a', 'link']);
});

test('bad arguments are refused before a file is made', async (t) => {
  const top = scratch(t);

  assert.throws(() => lockFileSync(''), { code: 'EINVAL' });
  assert.throws(() => lockFileSync(3), TypeError);
  await assert.rejects(lockFile(`${top}/a\0b`), TypeError);
  await assert.rejects(lockFile(`${top}/a`, { slots: 2 }), TypeError);
  await assert.rejects(withFileLock(`${top}/a`, { timeout: 5 }), TypeError);
  await assert.rejects(lockFile(`${top}/a`, { signal: AbortSignal.abort() }), /aborted/);
  assert.deepEqual(fs.readdirSync(top), []);
});
