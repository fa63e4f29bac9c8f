// Locks: what JavaScript adds to the rows in tests/scenarios.
import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import fs from 'node:fs';
import test from 'node:test';
import { setImmediate } from 'node:timers/promises';

import { COMMAND, descriptorsUnder, isPending, newHome, newRoot } from './support.mjs';
import { nodeCommand, start, startNode, warningsOf } from './support.mjs';

/** Holds the lock until its input ends. */
function hold(cubby) {
  const lock = cubby.openRoot('app').lockSync('n');

  console.log('held');
  process.stdin.resume().on('end', () => lock.release());
}

async function startHolder(t) {
  const holder = startNode(t, hold);

  assert.equal(await holder.line(), 'held');
  return holder;
}

test('withLock holds the lock until the work has settled', async (t) => {
  const root = newRoot(t);
  const work = async (lock) => {
    await setImmediate();
    lock.check();
    return [lock.ownerDied, root.tryLock('n')];
  };

  assert.deepEqual(await root.withLock('n', work), [false, null]);
  await assert.rejects(
    root.withLock('n', () => assert.fail('mine')),
    /mine/,
  );
  assert.deepEqual(fs.readdirSync(root.path), []);
});

test('contention is EAGAIN with no time to wait, and otherwise ETIMEDOUT', async (t) => {
  const root = newRoot(t);
  const lock = await root.lock('n');
  const busy = { reason: 'busy', path: `${root.path}/n.lock` };

  await assert.rejects(root.lock('n', { timeout: 0 }), { code: 'EAGAIN', ...busy });
  await assert.rejects(root.lock('n', { timeout: 0.2 }), { code: 'ETIMEDOUT', ...busy });
  assert.throws(() => root.lockSync('n', { timeout: 5 }), { code: 'ETIMEDOUT', ...busy });
  root.tryLock('n', { key: 'another' }).release();
  lock[Symbol.dispose]();
  lock.release();
  assert.throws(() => lock.check(), { code: 'EBADF' });
});

test('a timeout too long for a timer still waits', async (t) => {
  const root = newRoot(t);
  const lock = await root.lock('n');
  const warnings = await warningsOf(async () => {
    const timeouts = [2 ** 31, 2 ** 40, Number.MAX_SAFE_INTEGER, 1e300, Infinity];
    const all = timeouts.map((timeout) => root.withLock('n', () => {}, { timeout }));

    assert.ok(await isPending(Promise.race(all)));
    lock.release();
    await Promise.all(all);
  });

  assert.deepEqual(warnings, []);
});

test('the descriptor wakes a waiter, with no help from the timer', async (t) => {
  const root = newRoot(t);
  const holder = await startHolder(t);
  const { setTimeout } = globalThis;
  let timers = 0;

  globalThis.setTimeout = () => void timers++;

  const waiting = root.lock('n');

  globalThis.setTimeout = setTimeout;
  assert.equal(timers, 1);
  holder.stdin.end();
  (await waiting).release();
});

// macOS does not report the end of a FIFO to poll(2), and nothing reports a lock's removal.
test('the timer wakes a waiter, with no help from the descriptor', async (t) => {
  const root = newRoot(t);

  await startHolder(t);

  const waiting = root.lock('n');

  fs.renameSync(`${root.path}/n.lock`, `${root.path}/moved`);
  (await waiting).release();
});

test('a lock that was removed is ESTALE, and does not hide the error of the work', async (t) => {
  const root = newRoot(t);
  const remove = (lock) => {
    fs.rmSync(`${root.path}/n.lock`, { recursive: true });
    assert.throws(() => lock.check(), { code: 'ESTALE' });
  };
  const removeAndFail = (lock) => remove(lock) ?? assert.fail('mine');

  await assert.rejects(root.withLock('n', remove), { code: 'ESTALE', reason: 'stale' });

  const [warning] = await warningsOf(() =>
    assert.rejects(root.withLock('n', removeAndFail), /mine/),
  );

  assert.deepEqual([warning.code, warning.path], ['CUBBY_STALE', `${root.path}/n.lock`]);
});

test('an abort ends every wait on the signal, and leaves nothing open', async (t) => {
  const root = newRoot(t);
  const lock = await root.lock('n');
  const open = descriptorsUnder(root.path);
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = { name: 'AbortError', code: 'ABORT_ERR', cause: 'why' };
  const waits = Array.from({ length: 20 }, () => root.withLock('n', assert.fail, { signal }));

  assert.equal(getEventListeners(signal, 'abort').length, 1);
  controller.abort('why');
  await Promise.all(waits.map((wait) => assert.rejects(wait, aborted)));
  assert.equal(descriptorsUnder(root.path), open);
  lock.release();
  await assert.rejects(root.lock('n', { signal }), aborted);
  assert.deepEqual(fs.readdirSync(root.path), []);
});

test('a waiter that gives up does not hold up the line', async (t) => {
  const root = newRoot(t);
  const lock = await root.lock('n');
  const [first, second, third] = [20, Infinity, 5].map((timeout) => root.lock('n', { timeout }));

  await Promise.all([first, third].map((wait) => assert.rejects(wait, { code: 'ETIMEDOUT' })));
  lock.release();
  (await second).release();
});

test('200 waiters leave the loop and the pool free, and are served in order', async (t) => {
  const root = newRoot(t);
  const holder = await startHolder(t);
  const numbers = [...Array(200).keys()];
  const served = [];
  let inside = 0;
  const work = async (number) => {
    assert.equal(++inside, 1);
    await fs.promises.stat(root.path);
    served.push(number);
    inside--;
  };
  const all = Promise.all(numbers.map((number) => root.withLock('n', () => work(number))));

  await fs.promises.stat(root.path);
  assert.deepEqual(served, []);
  holder.stdin.end();
  await all;
  assert.deepEqual(served, numbers);
});

test('so do 200 waiters for different locks', async (t) => {
  const root = newRoot(t);
  const names = Array.from({ length: 200 }, (_, number) => `n${number}`);
  const held = names.map((name) => root.tryLock(name));
  const all = names.map((name) => root.withLock(name, () => name));

  await fs.promises.stat(root.path);
  assert.ok(await isPending(Promise.race(all)));
  for (const lock of held) lock.release();
  assert.deepEqual(await Promise.all(all), names);
});

test('a task that asks again at once does not starve another', async (t) => {
  const root = newRoot(t);
  const turns = [];
  const task = async (name) => {
    for (let turn = 0; turn < 3; turn++) {
      await root.withLock('n', () => setImmediate(turns.push(name)));
    }
  };

  await Promise.all([task('a'), task('b')]);
  assert.equal(turns.join(''), 'ababab');
});

test('waiting for the lock of an enclosing command is an error', async (t) => {
  newHome(t);

  const nest = nodeCommand((cubby) => cubby.openRoot('app').lock('n', { key: 'k' }));
  const command = [COMMAND, '-a', 'app', 'lock', 'n', '--key', 'k', '--', ...nest];

  assert.match((await start(t, command).ended).stderr, /EDEADLK/);
});

test('tryLock gives null for a lock that is busy', (t) => {
  const root = newRoot(t);
  const reader = root.tryLock('n', { shared: true });

  assert.equal(root.tryLock('n'), null);
  root.tryLock('n', { shared: true }).release();
  reader.release();

  const writer = root.lockSync('n');

  assert.equal(root.tryLock('n', { shared: true }), null);
  writer.release();
});

test('tryLock throws any other failure, and does not warn of it', async (t) => {
  const root = newRoot(t);

  fs.writeFileSync(`${root.path}/n.lock`, '');
  assert.deepEqual(
    await warningsOf(() => assert.throws(() => root.tryLock('n'), { code: 'EACCES' })),
    [],
  );
});

test('each form takes a slot, and other slots are refused ahead of the queue', async (t) => {
  const root = newRoot(t);
  const slots = { slots: 3 };
  const held = [root.tryLock('n', slots), root.lockSync('n', slots), await root.lock('n', slots)];
  const waiting = root.withLock('n', () => 'served', slots);

  assert.equal(root.tryLock('n', slots), null);
  assert.ok(await isPending(waiting));
  await assert.rejects(root.lock('n', { slots: 4 }), { code: 'EINVAL', reason: 'invalid' });
  held[1].release();
  assert.equal(await waiting, 'served');
  for (const lock of held) lock.release();
});

test('slots is a count, and not for a shared lock', async (t) => {
  const root = newRoot(t);

  for (const slots of [0, 1.5, 1025, 2 ** 32 + 1]) {
    await assert.rejects(root.lock('n', { slots }), RangeError);
  }
  assert.throws(() => root.tryLock('n', { slots: 2, shared: true }), /false with slots/);
});

test('a reset takes its place among the calls of once', async (t) => {
  const root = newRoot(t);
  const run = () => root.once('n', () => setImmediate());
  const results = await Promise.all([run(), run(), root.resetOnce('n'), run(), run()]);

  assert.deepEqual(results, [true, false, undefined, true, false]);
});
