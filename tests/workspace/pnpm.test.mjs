// A project that the real pnpm has installed, copied and then run. No registry is asked.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { openDir } from 'libcubby';

const PNPM = fileURLToPath(new URL('node_modules/pnpm/bin/pnpm.cjs', import.meta.url));

test('a pnpm project runs once it has been copied, and the original is gone', async (t) => {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'cubby-test.'));
  const dir = openDir(scratch);
  const run = (cwd, command, ...words) =>
    execFileSync(command, words, {
      cwd: join(scratch, cwd),
      env: { PATH: process.env.PATH, HOME: scratch, CI: '1' },
      encoding: 'utf8',
    });
  const make = (name, source, more) => {
    const manifest = { name, version: '1.0.0', ...more };

    dir.mkdirSync(name);
    dir.writeFileSync(`${name}/package.json`, JSON.stringify(manifest));
    dir.writeFileSync(`${name}/index.js`, source);
    run('.', 'tar', '-czf', `${name}.tgz`, name);
    return { [name]: `file:${join(scratch, name)}.tgz` };
  };

  t.after(() => fs.rmSync(scratch, { recursive: true }));

  const inner = make('inner', 'module.exports = "it runs";');
  const outer = make('outer', '#!/usr/bin/env node\nconsole.log(require("inner"));', {
    dependencies: inner,
    bin: 'index.js',
  });

  make('app', 'require("outer");', { dependencies: outer });
  run('app', process.execPath, PNPM, 'install', '--offline', '--package-import-method=hardlink');
  await assert.rejects(dir.copy('app', 'copy', { keepLinks: true }), /--allow-hardlinks/);
  await assert.rejects(dir.copy('app', 'copy', { allowHardlinks: true }), /--keep-links/);
  await dir.copy('app', 'copy', { keepLinks: true, allowHardlinks: true });
  for (const name of ['app', 'inner', 'outer', '.local']) await dir.removeTree(name);
  dir.close();
  assert.equal(run('copy', process.execPath, 'index.js'), 'it runs\n');
  assert.equal(run('copy', 'node_modules/.bin/outer'), 'it runs\n');
});
