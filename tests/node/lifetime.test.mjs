// When things end: garbage collection, closing during a call, and the end of a thread.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import test from 'node:test';

import { openDir, openRoot } from 'libcubby';

import { RUNTIME, collectGarbage, commandFor, descriptorsUnder, eventually } from './support.mjs';
import { isPending, newHome, newRoot, scratch, sourceOf, start, startNode } from './support.mjs';
import { needsNode, startWorker } from './support.mjs';

test('the collector ends no lock, server or scratch directory', async (t) => {
  const root = newRoot(t);
  const body = async (cubby, collect) => {
    const own = cubby.openRoot('app');
    const lock = new WeakRef(own.tryLock('n'));
    const { path } = own.openScratch();

    await own.listen('s', (client) => client.end('served'));
    await eval(`(${collect})`)();
    require('node:worker_threads').parentPort.postMessage([lock.deref() === undefined, path]);
  };
  const worker = startWorker(t, body, `${collectGarbage}`);
  const [[collected, path]] = await once(worker, 'message');

  assert.equal(collected, true);
  assert.equal(root.tryLock('n'), null);
  assert.equal(fs.existsSync(path), true);
  assert.equal(`${await (await root.connect('s')).toArray()}`, 'served');
  await worker.terminate();
});

test('it does close a root or a directory', async (t) => {
  const top = newHome(t);

  (() => [openRoot('app'), openDir(top)])();
  // The root has two: its directory, and its announcement in the home.
  assert.equal(descriptorsUnder(top), 3);
  await eventually(() => collectGarbage().then(() => descriptorsUnder(top) === 0));
});

test('a lock and a wait outlive their root', async (t) => {
  const root = newRoot(t);
  const lock = await root.lock('n');
  const waiting = root.lock('n');

  root[Symbol.dispose]();
  assert.ok(await isPending(waiting));
  lock.release();
  (await waiting).release();
  assert.equal(descriptorsUnder(root.path), 0);
});

test('calls in progress outlive their directory', async (t) => {
  const top = scratch(t);
  const dir = openDir(top);

  fs.writeFileSync(`${top}/file`, 'content');

  const reads = Array.from({ length: 50 }, () => dir.readFile('file', 'utf8'));
  const others = [dir.writeFile('new', 'x'), dir.copy('file', 'copy'), dir.readdir()];

  dir.close();
  await assert.rejects(dir.stat('file'), { code: 'EBADF', message: /directory is closed/ });
  assert.deepEqual(new Set(await Promise.all(reads)), new Set(['content']));
  await Promise.all(others);
  assert.deepEqual(fs.readdirSync(top).sort(), ['copy', 'file', 'new']);
  assert.equal(descriptorsUnder(top), 0);
});

test('a process that ends while holding a lock has died holding it', async (t) => {
  const root = newRoot(t);

  await startNode(t, (cubby) => cubby.openRoot('app').lock('n')).ended;
  assert.equal(await root.withLock('n', (lock) => lock.ownerDied), true);
});

/** Is in the middle of everything when it says so, or as a main thread, exits. */
async function busyWorker(cubby, top) {
  const { parentPort } = require('node:worker_threads');
  const root = cubby.openRoot('app');
  const dir = cubby.openDir(top);
  const repeat = async (work) => {
    for (;;) await work();
  };

  await root.lock('held');
  await root.listen('s');
  root.openScratch();
  root.lock('held');
  root.waitForFlag('never');
  dir.writeFileSync('large', Buffer.alloc(100_000));
  repeat(() => dir.readFile('large'));
  repeat(() => dir.openDir('.'));
  repeat(() => dir.readdir());
  repeat(() => dir.writeFile('new', 'x', { flush: false }));
  setTimeout(() => (parentPort ? parentPort.postMessage('busy') : process.exit(7)), 5);
}

test('a terminated worker gives up all that it had', async (t) => {
  const root = newRoot(t);
  const top = scratch(t);
  const left = () => [fs.readdirSync(root.path).length, ...[root.path, top].map(descriptorsUnder)];

  for (let round = 0; round < 5; round++) {
    const worker = startWorker(t, busyWorker, top);

    await once(worker, 'message');

    const waiting = root.withLock('held', (lock) => lock.ownerDied);

    await worker.terminate();
    assert.equal(await waiting, true);
    // Deno's terminate() does not wait for the thread to end.
    if (RUNTIME === 'deno') await eventually(() => `${left()}` === '0,1,0');
    assert.deepEqual(left(), [0, 1, 0]);
  }
});

test("a worker's poller ends with it", needsNode('a steady count of descriptors'), async (t) => {
  newHome(t);

  const count = () => fs.readdirSync('/proc/self/fd').length;
  const before = count();
  const worker = startWorker(t, busyWorker, scratch(t));

  await once(worker, 'message');
  await worker.terminate();
  assert.equal(count(), before);
});

test('a process survives the end of the only worker that loaded the addon', async (t) => {
  newHome(t);

  const source = JSON.stringify(sourceOf(busyWorker, [scratch(t)]));
  const host = `const { Worker } = require('node:worker_threads');
    const worker = new Worker(${source}, { eval: true });
    worker.on('message', () => worker.terminate());`;
  const child = start(t, commandFor(host));

  assert.deepEqual(await child.ended, { status: 0, signal: null, stderr: '' });
});

test('process.exit() in the middle of everything is quiet, and frees the lock', async (t) => {
  const root = newRoot(t);
  const child = startNode(t, busyWorker, scratch(t));

  assert.deepEqual(await child.ended, { status: 7, signal: null, stderr: '' });
  assert.equal(await root.withLock('held', (lock) => lock.ownerDied), true);
});

test('a wait keeps its process alive, and an aborted one does not', async (t) => {
  const root = newRoot(t);
  const lock = await root.lock('n');
  const child = startNode(t, async (cubby) => {
    const own = cubby.openRoot('app');
    const controller = new AbortController();
    const aborted = own.waitForFlag('never', { signal: controller.signal }).catch(() => 'aborted');

    await own.lock('n', { timeout: 20 }).catch(() => console.log('waiting'));
    await own.withLock('n', () => controller.abort());
    console.log(await aborted);
  });

  assert.equal(await child.line(), 'waiting');
  lock.release();
  assert.equal(await child.line(), 'aborted');
  assert.deepEqual(await child.ended, { status: 0, signal: null, stderr: '' });
});

test('threads exclude each other', async (t) => {
  newHome(t);

  const counter = new Int32Array(new SharedArrayBuffer(4));
  const count = (cubby) => {
    require('node:worker_threads').parentPort.once('message', async (shared) => {
      const root = cubby.openRoot('app');
      const add = async () => {
        const before = shared[0];

        await new Promise(setImmediate);
        shared[0] = before + 1;
      };

      for (let turn = 0; turn < 100; turn++) await root.withLock('n', add);
    });
  };
  const workers = [1, 2, 3].map(() => startWorker(t, count));

  await Promise.all(workers.map((worker) => worker.postMessage(counter) ?? once(worker, 'exit')));
  assert.equal(counter[0], 300);
});
