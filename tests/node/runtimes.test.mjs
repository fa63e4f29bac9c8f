// Bun and Deno: the addon needs only what they have, and the other tests here pass on both.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import test from 'node:test';
import { fileURLToPath } from 'node:url';

import 'libcubby';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const NODE_ONLY = ['package.test.mjs', 'runtimes.test.mjs'];
const FILES = fs
  .readdirSync(HERE)
  .filter((name) => name.endsWith('.test.mjs') && !NODE_ONLY.includes(name));

// The limits only end a test that hangs.
const RUNNERS = {
  bun: { words: ['test', '--timeout=120000'], passed: /^ *[1-9]\d* pass$/m },
  deno: {
    words: ['test', '--allow-all', '--no-check', '--no-remote', '--v8-flags=--expose-gc'],
    passed: /^ok \| [1-9]\d* passed/m,
  },
};

test('the addon imports Node-API and the C library, and nothing of libuv, V8 or Node', () => {
  const loaded = Object.keys(createRequire(import.meta.url).cache);
  const addon = loaded.find((path) => path.endsWith('.node'));
  const imports = execFileSync('nm', ['-D', '--undefined-only', addon], { encoding: 'utf8' });

  assert.match(imports, / napi_call_threadsafe_function$/m);
  assert.deepEqual(imports.match(/ (uv_|_Z|node_(?!api_)|napi_get_uv_event_loop).*/g), null);
});

for (const [runtime, { words, passed }] of Object.entries(RUNNERS)) {
  for (const file of FILES) {
    test(`${file} passes on ${runtime}`, () => {
      const finder = `${process.env.CUBBY_CHECKOUT}/tools/runtime`;
      const program = execFileSync(finder, [runtime], { encoding: 'utf8' }).trim();
      const env = { ...process.env, NO_COLOR: '1', DENO_NO_UPDATE_CHECK: '1' };

      // Node's runner sets this for its own children.
      delete env.NODE_TEST_CONTEXT;

      const options = { cwd: HERE, env, encoding: 'utf8', timeout: 300_000 };
      const { status, stdout, stderr } = spawnSync(program, [...words, `./${file}`], options);

      assert.equal(status, 0, stdout + stderr);
      assert.match(stdout + stderr, passed);
    });
  }
}
