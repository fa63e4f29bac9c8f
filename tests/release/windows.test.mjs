// The installed package on Windows. windows.bats runs it, with a CUBBY_PARENT of its own.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import test from 'node:test';
import { getSystemErrorName } from 'node:util';
import { Worker } from 'node:worker_threads';

import { createPolicy, doctor, lockFile, lockFileSync, openDir, openRoot } from 'libcubby';

import { withDescriptor } from './node_modules/libcubby/lib/descriptors.js';

const BIN = 'node_modules/libcubby/bin/libcubby';
/** A descriptor in text mode would change the line ends, and stop reading at Ctrl-Z. */
const BINARY = Buffer.from('a\nb\r\n\x1a\0\xff', 'latin1');

const root = openRoot('app');

function newFolder() {
  return fs.mkdtempSync(path.resolve('work-'));
}

/** Starts a Node that runs `source` with `root` open, and waits until it prints. */
async function started(t, source) {
  const preamble = "const root = require('libcubby').openRoot('app');";
  const child = spawn(process.execPath, ['-e', `${preamble} ${source}`]);

  t.after(() => child.kill());
  await once(child.stdout, 'data');
  return child;
}

test('the root has a native path, and follows a change of process.env', (t) => {
  const { CUBBY_PARENT } = process.env;

  assert.equal(path.dirname(root.path), CUBBY_PARENT);
  t.after(() => (process.env.CUBBY_PARENT = CUBBY_PARENT));
  process.env.CUBBY_PARENT = newFolder();
  assert.equal(path.dirname(openRoot('app').path), process.env.CUBBY_PARENT);
  assert.deepEqual(doctor('app').filter((item) => item.code), []);
});

test('contention has the codes that it has elsewhere, and the numbers of libuv', async () => {
  const held = root.lockSync('busy');
  const isBusy = (code) => (error) => {
    assert.deepEqual([error.code, error.reason], [code, 'busy']);
    assert.equal(getSystemErrorName(error.errno), code);
    return true;
  };

  assert.equal(root.tryLock('busy'), null);
  assert.throws(() => root.lockSync('busy', { timeout: 0 }), isBusy('EAGAIN'));
  await assert.rejects(root.lock('busy', { timeout: 30 }), isBusy('ETIMEDOUT'));
  await assert.rejects(root.lock('busy', { signal: AbortSignal.timeout(30) }), {
    name: 'AbortError',
  });
  held.release();
  assert.throws(() => held.check(), { code: 'EBADF' });
});

test('readers share a lock, and slots are counted', () => {
  for (const [name, mode] of Object.entries({ readers: { shared: true }, pool: { slots: 2 } })) {
    const held = [root.tryLock(name, mode), root.tryLock(name, mode)];

    assert.equal(root.tryLock(name, mode.slots ? mode : {}), null);
    for (const lock of held) lock.release();
    root.tryLock(name).release();
  }
});

test('tasks exclude each other', async () => {
  let count = 0;
  const add = async () => {
    const before = count;

    await new Promise(setImmediate);
    count = before + 1;
  };

  await Promise.all(Array.from({ length: 20 }, () => root.withLock('count', add)));
  assert.equal(count, 20);
});

test('the command finds a lock busy, and its waiter hears when the holder is killed', async (t) => {
  const holder = await started(t, "root.lockSync('job'); console.log(); process.stdin.resume();");
  const waiting = root.lock('job');
  const command = [BIN, 'lock', 'job', '--app', 'app', '--nowait', '--', 'cmd', '/c', 'exit'];

  assert.equal(spawnSync(process.execPath, command).status, 75);
  assert.equal(root.statusSync().find((item) => item.name === 'job').state, 'held');
  holder.kill();

  const lock = await waiting;

  assert.equal(lock.ownerDied, true);
  lock.release();
});

test('the bin passes on arguments, input and the exit status', () => {
  const words = ['a b', '"q"', 'ends\\', '%PATH%', '^&', 'é𝄞', ''];
  const echo = 'console.log(JSON.stringify([`${fs.readFileSync(0)}`, ...process.argv.slice(1)]))';
  const command = [BIN, 'lock', 'x', '--', process.execPath, '-e', `${echo}; process.exitCode = 9`];
  const { status, stdout } = spawnSync(process.execPath, [...command, ...words], { input: 'in' });

  assert.deepEqual([status, JSON.parse(stdout)], [9, ['in', ...words]]);
});

test('a worker that ends has died holding its lock', async () => {
  const source = "require('libcubby').openRoot('app').lockSync('worker')";

  await once(new Worker(source, { eval: true }), 'exit');
  await root.withLock('worker', (lock) => assert.equal(lock.ownerDied, true), { timeout: 0 });
});

test('a file is one lock by its relative and its absolute path', async () => {
  const held = await lockFile('data.lock');

  assert.throws(() => lockFileSync(path.resolve('data.lock'), { timeout: 0 }), { code: 'EAGAIN' });

  const waiting = lockFile(path.resolve('data.lock').replaceAll('\\', '/'));

  held.release();
  (await waiting).release();
  assert.throws(() => lockFileSync('folder/'), { name: 'CubbyError' });
});

test('a flag has one winner, and work is done once', async () => {
  const waiting = root.waitForFlag('ready');
  const run = () => root.once('setup', () => {});

  assert.deepEqual([root.setFlag('ready'), root.setFlag('ready')], [true, false]);
  await waiting;
  assert.deepEqual(await Promise.all([run(), run()]), [true, false]);
  await root.resetOnce('setup');
  assert.equal(await run(), true);
});

test('spills and scratch directories are files that node:fs can use', async () => {
  const fd = root.openSpill();

  fs.writeSync(fd, BINARY);
  assert.deepEqual(await buffer(fs.createReadStream('', { fd, start: 0 })), BINARY);
  assert.deepEqual(fs.readFileSync(await root.spill('out', Readable.from([BINARY]))), BINARY);

  const scratch = await root.withScratch((folder) => {
    fs.writeFileSync(path.join(folder, 'file'), '');
    return folder;
  });

  assert.equal(fs.existsSync(scratch), false);
});

test("a directory's descriptors are Node's own, and append appends", async () => {
  const folder = newFolder();
  const dir = openDir(folder);

  await pipeline([BINARY], fs.createWriteStream('', { fd: await dir.open('é𝄞', 'w') }));

  const appending = dir.openSync('é𝄞', 'a');

  fs.appendFileSync(path.join(folder, 'é𝄞'), '1');
  fs.writeSync(appending, '2');
  fs.closeSync(appending);
  assert.deepEqual(
    await buffer(fs.createReadStream('', { fd: await dir.open('é𝄞') })),
    Buffer.concat([BINARY, Buffer.from('12')]),
  );
  assert.deepEqual(await dir.readdir(), ['é𝄞']);
  dir.close();
});

test('a descriptor of Node opens a directory, and stays open', () => {
  const folder = newFolder();
  const fd = fs.openSync(folder);

  openDir(fd).writeFileSync('file', BINARY);
  assert.deepEqual(fs.readFileSync(path.join(folder, 'file')), BINARY);
  fs.closeSync(fd);
  for (const bad of [fd, 2 ** 31 - 1]) assert.throws(() => openDir(bad), { code: 'EBADF' });
});

test('no descriptor is left behind on either side', () => {
  const folder = newFolder();
  const dir = openDir(folder);
  const lowestFree = () => {
    const fd = fs.openSync(folder);
    const numbers = [fd, withDescriptor(fd, (own) => own)];

    openDir(fd).close();
    fs.closeSync(fd);
    return numbers;
  };
  const before = lowestFree();

  for (let i = 0; i < 50; i++) fs.closeSync(dir.openSync('file', 'a'));
  // The collector may close a directory of another test meanwhile.
  assert.ok(lowestFree().every((number, side) => number <= before[side]));
});

test('a directory copies trees, and refuses paths that leave it', async () => {
  const dir = openDir(newFolder());

  await dir.mkdir('a\\b', { recursive: true });
  await dir.writeFile('a/b/file', BINARY);
  await dir.copy('a', 'c');
  assert.deepEqual(await dir.readFile('c\\b\\file'), BINARY);
  assert.deepEqual([...dir.findSync('c', { glob: 'file' })], ['c/b/file']);
  for (const name of ['..\\x', 'C:\\x', 'NUL', 'a/b/file:stream']) {
    await assert.rejects(dir.writeFile(name, ''), { reason: /^(escape|unportable)$/ });
  }
  await assert.rejects(dir.stat('none'), { code: 'ENOENT', errno: -4058 });
});

test('a policy takes and gives native paths', async () => {
  const folder = newFolder();
  const file = path.join(folder, 'file');
  const policy = createPolicy({ allow: [folder], denyGlob: ['.env'] });

  assert.equal(policy.decide(file).path, file);
  fs.writeFileSync(file, BINARY);
  assert.deepEqual(await buffer(fs.createReadStream('', { fd: await policy.open(file) })), BINARY);
  await assert.rejects(policy.open(path.join(folder, '.ENV'), 'w'), { reason: 'denied' });
});

test('sockets and daemons are refused with a sentence', async () => {
  const refusal = { code: 'ENOTSUP', message: /Windows/ };

  for (const method of ['listen', 'connect', 'ensure', 'stop', 'socketPath', 'logPath']) {
    const args = method === 'ensure' ? ['s', ['cmd']] : ['s'];

    await assert.rejects(async () => root[method](...args), refusal);
  }
});
