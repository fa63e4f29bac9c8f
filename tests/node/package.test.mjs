// The tarball, as a user meets it outside the checkout.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import test from 'node:test';

import * as imported from 'libcubby';

import { newHome, scratch } from './support.mjs';

const require = createRequire(import.meta.url);
const { CUBBY_CHECKOUT, CUBBY_TARBALL } = process.env;

const TAKE_LOCK = "openRoot('app').withLock('n', () => console.log('held'));";

function run(cwd, command, env) {
  const options = { cwd, encoding: 'utf8', env: { ...process.env, ...env } };

  return spawnSync(command[0], command.slice(1), options);
}

function assertSucceeds(cwd, command, env) {
  const { status, stdout, stderr } = run(cwd, command, env);

  assert.equal(status, 0, stderr);
  return stdout;
}

test('the package and the addon have the version of cubby.h', () => {
  const header = fs.readFileSync(`${CUBBY_CHECKOUT}/include/cubby.h`, 'utf8');
  const [, version] = header.match(/define CUBBY_VERSION "(.*)"/);

  assert.deepEqual(
    [require('libcubby/package.json').version, imported.version],
    [version, version],
  );
});

test('both module systems give the same things', () => {
  const { default: whole, ...named } = imported;

  assert.equal(whole, require('libcubby'));
  assert.deepEqual(named, whole);
});

test('the types name every reason of cubby.h', () => {
  const header = fs.readFileSync(`${CUBBY_CHECKOUT}/include/cubby.h`, 'utf8');
  const types = fs.readFileSync(`${CUBBY_CHECKOUT}/bindings/node/index.d.ts`, 'utf8');

  assert.deepEqual(
    types.match(/type Reason =[^;]*/)[0].match(/(?<=')\w+/g),
    header.match(/(?<=CUBBY_REASON_)\w+(?= =)/g).map((name) => name.toLowerCase()),
  );
});

test('the lock file of the tools names no registry', () => {
  const lockFile = fs.readFileSync(`${CUBBY_CHECKOUT}/tests/node/package-lock.json`, 'utf8');

  assert.doesNotMatch(lockFile, /"resolved"/);
});

test('packing refuses a version that differs', (t) => {
  const top = scratch(t);

  for (const part of ['include', 'bindings/node/package.json', 'packaging/npm']) {
    fs.cpSync(`${CUBBY_CHECKOUT}/${part}`, `${top}/${part}`, { recursive: true });
  }
  fs.writeFileSync(`${top}/include/cubby.h`, '#define CUBBY_VERSION "9.9.9"\n');

  const { status, stderr } = run(top, ['packaging/npm']);

  assert.equal(status, 1);
  assert.match(stderr, /cubby\.h has 9\.9\.9/);
});

// The home is new, so npm has no settings and no cache. tests/release has the prebuilt package.
test('a package for this machine needs no script, and says how to replace its addon', (t) => {
  const top = newHome(t);
  const node = (file) => [process.execPath, file];

  fs.writeFileSync(`${top}/package.json`, '{}');
  fs.writeFileSync(`${top}/a.mjs`, `import { openRoot } from 'libcubby'; ${TAKE_LOCK}`);
  fs.writeFileSync(`${top}/a.cjs`, `const { openRoot } = require('libcubby'); ${TAKE_LOCK}`);
  assertSucceeds(top, ['npm', 'install', '--offline', '--ignore-scripts', CUBBY_TARBALL]);

  const failed = run(top, node('node_modules/libcubby/build.js'), { CC: `${top}/none` });

  assert.equal(failed.status, 1);
  assert.match(failed.stderr, /could not run.*needs a C compiler/);

  assert.equal(assertSucceeds(top, node('a.mjs')), 'held\n');
  assert.equal(assertSucceeds(top, node('a.cjs')), 'held\n');
  assert.equal(
    assertSucceeds(top, ['node_modules/.bin/cubby', '--version']),
    `cubby ${imported.version}\n`,
  );

  fs.writeFileSync(`${top}/node_modules/libcubby/build/cubby.node`, 'for another machine');
  assert.match(run(top, node('a.cjs')).stderr, /cannot be loaded.*"node \S+\/build\.js"/);
});
