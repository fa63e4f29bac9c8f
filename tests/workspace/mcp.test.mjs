// docs/examples/mcp-files.mjs, through the SDK's own client.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'cubby-test.')));
const client = new Client({ name: 'test', version: '1.0.0' });
const inside = (path) => join(scratch, 'ws', path);
const content = (path) => fs.readFileSync(inside(path), 'utf8');

async function use(name, input) {
  const result = await client.callTool({ name, arguments: input });
  const text = result.content.map((each) => each.text).join('\n');

  if (result.isError) throw new Error(text);
  return text;
}

before(async () => {
  const server = fileURLToPath(new URL('mcp-files.mjs', import.meta.url));

  fs.mkdirSync(inside('app/.git/hooks'), { recursive: true });
  fs.writeFileSync(inside('../secret'), 'secret');
  fs.writeFileSync(inside('app/.env'), 'secret');
  fs.writeFileSync(inside('app/.git/HEAD'), 'main');
  fs.writeFileSync(inside('AGENTS.md'), 'one two', { mode: 0o640 });
  fs.symlinkSync('AGENTS.md', inside('CLAUDE.md'));
  fs.symlinkSync('..', inside('up'));
  fs.symlinkSync('app/.env', inside('settings'));
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: ['--no-warnings', server, inside('.')],
    }),
  );
});

after(async () => {
  await client.close();
  fs.rmSync(scratch, { recursive: true });
});

test('it offers its tools, with their arguments', async () => {
  const { tools } = await client.listTools();

  assert.equal(tools.length, 6);
  assert.deepEqual(tools.find(({ name }) => name === 'move').inputSchema.required, ['path', 'to']);
});

test('a file is written, found, moved, read and removed', async () => {
  await use('write_file', { path: 'src/deep/a.c', text: 'é\n' });
  assert.equal(await use('find_files', { glob: '*.c' }), '["src/deep/a.c"]');
  await use('move', { path: 'src/deep', to: inside('lib') });
  assert.equal(await use('read_file', { path: inside('lib/a.c') }), 'é\n');
  await use('remove', { path: 'lib' });
  await assert.rejects(use('read_file', { path: 'lib/a.c' }), /ENOENT/);
});

test('edits go through a link, keep the mode and do not undo each other', async () => {
  await Promise.all([
    use('edit_file', { path: 'CLAUDE.md', before: 'one', after: '$&1' }),
    use('edit_file', { path: 'CLAUDE.md', before: 'two', after: '2' }),
  ]);
  assert.equal(content('AGENTS.md'), '$&1 2');
  assert.equal(fs.readlinkSync(inside('CLAUDE.md')), 'AGENTS.md');
  assert.equal(fs.statSync(inside('AGENTS.md')).mode & 0o777, 0o640);
  await assert.rejects(use('edit_file', { path: 'AGENTS.md', before: 'x', after: '' }), /0 times/);
});

test('nothing outside is read or changed', async () => {
  for (const path of ['../secret', inside('../secret'), 'up/secret']) {
    await assert.rejects(use('read_file', { path }), /EXDEV/);
    await assert.rejects(use('write_file', { path, text: 'lost' }), /EXDEV/);
    await assert.rejects(use('remove', { path }), /EXDEV/);
  }
  assert.equal(content('../secret'), 'secret');
});

test('secrets stay hidden, and a repository read-only', async () => {
  const hook = 'app/.git/hooks/pre-commit';

  await assert.rejects(use('read_file', { path: 'app/.env' }), /EACCES/);
  await assert.rejects(use('read_file', { path: 'settings' }), /EACCES/);
  await assert.rejects(use('write_file', { path: hook, text: 'evil' }), /EACCES/);
  await assert.rejects(use('remove', { path: 'app' }), /EACCES/);
  assert.equal(await use('read_file', { path: 'app/.git/HEAD' }), 'main');
  assert.equal(
    await use('find_files', { path: 'app' }),
    '["app/.git","app/.git/HEAD","app/.git/hooks"]',
  );
});

test('a warning reaches the model', async () => {
  fs.mkdirSync(inside('d/'.repeat(260)), { recursive: true });
  assert.match(await use('find_files', { path: 'd', glob: 'none' }), /^\[\]\n.*skipped/);
});
