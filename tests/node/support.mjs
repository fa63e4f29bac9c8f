// Scratch directories, child processes and workers for the tests, all ended with their test.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

import { openRoot } from 'libcubby';

const require = createRequire(import.meta.url);

export const PACKAGE = require.resolve('libcubby');
export const COMMAND = `${process.env.BUILD}/bin/cubby`;
export const RUNTIME = ['bun', 'deno'].find((name) => name in process.versions) ?? 'node';
export const OTHER_UID = 54321;

for (const name of ['CUBBY_APP', 'CUBBY_SCOPE', 'CUBBY_PARENT', 'CUBBY_HELD', 'XDG_STATE_HOME']) {
  delete process.env[name];
}
delete process.env.TMPDIR;
process.umask(0o022);

export function scratch(t) {
  const top = fs.realpathSync(fs.mkdtempSync('/tmp/cubby-test.'));

  t.after(() => fs.rmSync(top, { recursive: true, force: true, maxRetries: 5 }));
  return top;
}

/** Gives this process and its children a new runtime directory and home. */
export function newHome(t) {
  const top = scratch(t);

  process.env.XDG_RUNTIME_DIR = `${top}/run`;
  process.env.HOME = `${top}/home`;
  fs.mkdirSync(`${top}/run`, 0o700);
  fs.mkdirSync(`${top}/home`, 0o700);
  return top;
}

export function newRoot(t) {
  newHome(t);

  const root = openRoot('app');

  t.after(() => root.close());
  return root;
}

/** Options for test(). */
export function needsRoot(why) {
  if (process.getuid() === 0 || process.env.CUBBY_TEST_NO_SKIP) return {};
  return { skip: `skipped: needs root for ${why}` };
}

/** Options for test(). */
export function needsNode(why) {
  return RUNTIME === 'node' ? {} : { skip: `skipped: needs Node for ${why}` };
}

/** A function that gives the stream's next line. */
export function linesOf(stream) {
  const lines = createInterface({ input: stream })[Symbol.asyncIterator]();

  return async () => (await lines.next()).value;
}

export function start(t, [program, ...args], options) {
  const child = spawn(program, args, options);
  let stderr = '';

  // A child that failed to start has pid 0 inside Node, where a signal would reach our own group.
  assert.ok(child.pid > 0, `cannot start ${program}`);
  child.stderr.on('data', (data) => (stderr += data));
  t.after(() => child.kill('SIGKILL'));
  return Object.assign(child, {
    line: linesOf(child.stdout),
    ended: once(child, 'close').then(([status, signal]) => ({ status, signal, stderr })),
  });
}

/** Source that calls `body` with the package, in another process or thread. */
export function sourceOf(body, args) {
  return `(${body})(require(${JSON.stringify(PACKAGE)}), ...${JSON.stringify(args)})`;
}

/** The command that runs CommonJS source in the runtime that is being tested. */
export function commandFor(source) {
  if (RUNTIME !== 'deno') return [process.execPath, '-e', source];

  const from = JSON.stringify(PACKAGE);
  const preamble = `const require = (await import('node:module')).createRequire(${from});`;

  return [process.execPath, 'eval', `${preamble} ${source}`];
}

export function nodeCommand(body, ...args) {
  return commandFor(sourceOf(body, args));
}

export function startNode(t, body, ...args) {
  return start(t, nodeCommand(body, ...args));
}

export function startWorker(t, body, ...args) {
  const worker = new Worker(sourceOf(body, args), { eval: true });

  t.after(() => worker.terminate());
  return worker;
}

/** The limit only ends a test that hangs. */
export async function eventually(condition) {
  const deadline = Date.now() + 60_000;

  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `never came true: ${condition}`);
    await setTimeout(5);
  }
}

/**
 * Whether a wait is still unsettled once the event loop has run all that was due. A wait takes its
 * first step before its promise is returned, so only a timer or a descriptor can move it on. Timers
 * of the shortest delay fire in order, and an immediate follows the poll for descriptors.
 */
export async function isPending(promise) {
  const drain = async () => {
    for (let turn = 0; turn < 3; turn++) {
      await setTimeout(1);
      await setImmediate();
    }
    return true;
  };

  return Promise.race([promise.then(() => false), drain()]);
}

/** The warnings that `work` causes, which are kept off standard error. */
export async function warningsOf(work) {
  const listeners = process.listeners('warning');
  const warnings = [];

  process.removeAllListeners('warning').on('warning', (warning) => warnings.push(warning));
  try {
    await work();
    await setImmediate();
  } finally {
    process.removeAllListeners('warning');
    for (const listener of listeners) process.on('warning', listener);
  }
  return warnings;
}

/** Its source also runs in workers. Deno is started with --expose-gc. */
export async function collectGarbage() {
  const exposed = () => {
    require('node:v8').setFlagsFromString('--expose-gc');
    return require('node:vm').runInNewContext('gc');
  };
  const { Bun, gc } = globalThis;
  const collect = Bun ? () => Bun.gc(true) : (gc ?? exposed());

  for (let round = 0; round < 3; round++) {
    await require('node:timers/promises').setImmediate();
    collect();
  }
  await require('node:timers/promises').setImmediate();
}

/** How many of this process's descriptors are for things at or beneath `path`. */
export function descriptorsUnder(path) {
  return fs.readdirSync('/proc/self/fd').filter((fd) => {
    try {
      return `${fs.readlinkSync(`/proc/self/fd/${fd}`)}/`.startsWith(`${path}/`);
    } catch {
      return false;
    }
  }).length;
}
