// Bad arguments: each gets Node's usual error, and changes nothing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { inspect } from 'node:util';

import { createPolicy, openDir, openRoot } from 'libcubby';

import { newRoot } from './support.mjs';

const TYPE = { name: 'TypeError', code: 'ERR_INVALID_ARG_TYPE' };
const VALUE = { name: 'TypeError', code: 'ERR_INVALID_ARG_VALUE' };
const RANGE = { name: 'RangeError', code: 'ERR_OUT_OF_RANGE' };
const BAD_STRINGS = [
  ...[null, 7, {}, ['a'], Symbol('a')].map((value) => [value, TYPE]),
  ['a\0b', VALUE],
  ['a\udc00', VALUE],
];
const nothing = () => {};

async function assertRefused(root, cases, uses) {
  for (const [value, expected] of cases) {
    for (const use of uses) {
      await assert.rejects(async () => use(value), expected, `${use} with ${inspect(value)}`);
    }
  }
  assert.deepEqual(fs.readdirSync(root.path), []);
}

function usesOfName(root) {
  const plain = ['lock', 'tryLock', 'lockSync', 'setFlag', 'testFlag', 'clearFlag', 'waitForFlag'];

  return [
    ...[...plain, 'connect', 'socketPath', 'spillPath', 'removeSpill'].map(
      (method) => (name, options) => root[method](name, options),
    ),
    ...['withLock', 'once', 'listen'].map(
      (method) => (name, options) => root[method](name, nothing, options),
    ),
    (name, options) => root.ensure(name, ['true'], options),
    (name, options) => root.spill(name, '', options),
  ];
}

test('names, keys and other strings', async (t) => {
  const root = newRoot(t);
  const invalid = ['', '.a', 'a/b', 'a\n', 'a'.repeat(129)].map((name) => [
    name,
    { code: 'EINVAL' },
  ]);

  await assertRefused(root, [...BAD_STRINGS, ...invalid], [openRoot, ...usesOfName(root)]);
  await assertRefused(root, BAD_STRINGS, [
    ...usesOfName(root).map((use) => (key) => use('n', { key })),
    (parent) => openRoot('app', { parent }),
    (word) => root.ensure('s', ['true', word]),
    (path) => createPolicy({ allow: ['/a'], deny: [path] }),
  ]);
});

test('paths', async (t) => {
  const root = newRoot(t);
  const dir = openDir(root.path);
  const policy = createPolicy({ allow: [root.path] });
  const methods = ['openDir', 'open', 'readFile', 'stat', 'readlink', 'readdir', 'mkdir', 'unlink'];
  const cases = [...BAD_STRINGS, [Buffer.from('a\0b'), VALUE], [new Uint16Array(1), TYPE]];

  for (const form of ['', 'Sync']) {
    await assertRefused(root, cases, [
      ...[...methods, 'rmdir', 'removeTree'].map((method) => (path) => dir[method + form](path)),
      ...['writeFile', 'rename', 'copy'].map((method) => (path) => dir[method + form](path, 'a')),
      ...['rename', 'copy'].map((method) => (path) => dir[method + form]('a', path)),
      ...['open', 'openDir'].map((method) => (path) => policy[method + form](path)),
    ]);
  }
});

test('timeouts', async (t) => {
  const root = newRoot(t);
  const cases = [
    ...['5', null, 5n].map((value) => [value, TYPE]),
    ...[-1, NaN, -Infinity].map((value) => [value, RANGE]),
  ];

  await assertRefused(root, cases, [
    ...['lock', 'lockSync', 'waitForFlag', 'connect'].map(
      (method) => (timeout) => root[method]('n', { timeout }),
    ),
    (timeout) => root.once('n', nothing, { timeout }),
  ]);
});

test('options, and the rest', async (t) => {
  const root = newRoot(t);
  const dir = openDir(root.path);
  const options = [
    [{ timout: 5 }, VALUE],
    [{ toString: 5 }, VALUE],
    [5, TYPE],
    [null, TYPE],
  ];

  await assertRefused(root, options, [
    ...usesOfName(root).map((use) => (value) => use('n', value)),
    (value) => openRoot('app', value),
    (value) => openDir('.', value),
    createPolicy,
  ]);
  await assertRefused(
    root,
    [
      [7, TYPE],
      [{}, TYPE],
      [new Uint16Array(1), TYPE],
    ],
    [
      (work) => root.withLock('n', work),
      (work) => root.once('n', work),
      (work) => root.withScratch(work),
      (onConnection) => root.listen('s', onConnection),
      (argv) => root.ensure('s', argv),
      (signal) => root.lock('n', { signal }),
      (shared) => root.lock('n', { shared }),
      (data) => dir.writeFile('a', data),
      (data) => dir.writeFileSync('a', data),
      (to) => dir.copy('a', 'b', { to }),
    ],
  );
  await assertRefused(
    root,
    [0, -1, 0.5, 2 ** 32 + 0o600].map((mode) => [mode, RANGE]),
    [(mode) => dir.mkdir('a', { mode }), (mode) => dir.open('a', 'w', mode)],
  );
  await assertRefused(
    root,
    [['constructor', VALUE]],
    [
      (scope) => openRoot('app', { scope }),
      (flags) => dir.open('a', flags),
      (encoding) => dir.readFile('a', encoding),
    ],
  );
});
