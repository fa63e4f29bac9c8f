// Re-entrant locks, on a name and on a file: who may enter again, and when the lock ends.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { setImmediate } from 'node:timers/promises';

import { withFileLock } from 'libcubby';

import { isPending, newRoot, scratch } from './support.mjs';

const AGAIN = { reentrant: true };
const TRY_AGAIN = { reentrant: true, timeout: 0 };
const BUSY = { code: 'EAGAIN' };
const nothing = () => {};

/** Each gives withLock for one lock. */
const KINDS = {
  name(t) {
    const root = newRoot(t);

    return (work, options) => root.withLock('n', work, options);
  },
  file(t) {
    const path = `${scratch(t)}/data`;

    return (work, options) => withFileLock(path, work, options);
  },
};

for (const [kind, make] of Object.entries(KINDS)) {
  test(`${kind}: work enters again past the queue, and other tasks do not`, async (t) => {
    const withLock = make(t);
    const order = [];
    const descend = async (depth) => {
      await setImmediate();
      if (depth > 0) await withLock(() => descend(depth - 1), AGAIN);
      await assert.rejects(withLock(nothing, { timeout: 0 }), BUSY);
      order.push(depth);
    };

    await Promise.all([
      withLock(() => descend(2), AGAIN),
      withLock(() => order.push('other'), AGAIN),
    ]);
    assert.deepEqual(order, [0, 1, 2, 'other']);
    await withLock(nothing, { timeout: 0 });
  });

  test(`${kind}: both calls have to allow it`, async (t) => {
    const withLock = make(t);

    await assert.rejects(
      withLock(() => withLock(nothing, TRY_AGAIN)),
      BUSY,
    );
    await assert.rejects(
      withLock(() => withLock(nothing, { timeout: 0 }), AGAIN),
      BUSY,
    );
  });

  test(`${kind}: a writer may read, but a reader may not write`, async (t) => {
    const withLock = make(t);
    const read = (work) => withLock(work, { ...AGAIN, shared: true });

    assert.equal(await withLock(() => read(() => withLock(() => 1, AGAIN)), AGAIN), 1);
    assert.equal(await read(() => read(() => 2)), 2);
    await assert.rejects(
      read(() => withLock(nothing, AGAIN)),
      { name: 'CubbyError', code: 'EDEADLK', reason: 'nested' },
    );
  });

  test(`${kind}: inner work keeps the lock, and what ended work started must wait`, async (t) => {
    const withLock = make(t);
    let finish, inner, late;

    await withLock(() => {
      inner = withLock(() => new Promise((resolve) => (finish = resolve)), AGAIN);
      late = setImmediate().then(() => withLock(nothing, AGAIN));
    }, AGAIN);
    assert.ok(await isPending(late));
    finish();
    await Promise.all([inner, late]);
  });

  test(`${kind}: an entry that was released is closed, and an abort is heard`, async (t) => {
    const withLock = make(t);

    await withLock(async (outer) => {
      const inner = await withLock((lock) => lock, AGAIN);
      const signal = AbortSignal.abort();

      assert.throws(() => inner.check(), { code: 'EBADF' });
      await assert.rejects(withLock(assert.fail, { ...AGAIN, signal }), { name: 'AbortError' });
      outer.check();
    }, AGAIN);
  });
}

test('abandoning inside takes effect at the last release, and a writer is told once', async (t) => {
  const withLock = KINDS.name(t);
  const died = async (outer) => [outer.ownerDied, await withLock((lock) => lock.ownerDied, AGAIN)];

  await withLock(async (outer) => {
    await withLock((inner) => inner.abandon(), AGAIN);
    outer.check();
  }, AGAIN);
  assert.deepEqual(await withLock(died, AGAIN), [true, false]);
});

test('entering again takes no second slot', async (t) => {
  const root = newRoot(t);
  const options = { ...AGAIN, slots: 2 };
  const takeOther = () => root.lockSync('n', { slots: 2, timeout: 0 }).release();

  await root.withLock('n', () => root.withLock('n', takeOther, options), options);
});

test('a file is known by any of its names, and another file is really locked', async (t) => {
  const top = scratch(t);
  const lockOther = () => assert.rejects(withFileLock(`${top}/b`, nothing, { timeout: 0 }), BUSY);
  const work = async () => {
    fs.linkSync(`${top}/a`, `${top}/linked`);
    await withFileLock(`${top}/linked`, nothing, TRY_AGAIN);
    await withFileLock(`${top}/b`, lockOther, AGAIN);
  };

  await withFileLock(`${top}/a`, work, AGAIN);
});

test('only the calls that take work can be re-entrant', async (t) => {
  const root = newRoot(t);

  await assert.rejects(root.lock('n', AGAIN), TypeError);
  assert.throws(() => root.lockSync('n', AGAIN), TypeError);
});
