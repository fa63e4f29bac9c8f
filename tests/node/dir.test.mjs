// Confined directories. What has two forms is tested in both.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { PassThrough } from 'node:stream';
import test from 'node:test';

import { openDir } from 'libcubby';

import { RUNTIME, descriptorsUnder, eventually, needsNode } from './support.mjs';
import { scratch, warningsOf } from './support.mjs';

/** `inside` holds a file and a link to a secret, which is outside it. */
function newDir(t, options) {
  const top = scratch(t);
  const inside = `${top}/inside`;

  fs.mkdirSync(inside);
  fs.writeFileSync(`${top}/secret`, 'secret');
  fs.writeFileSync(`${inside}/file`, 'content');
  fs.symlinkSync('../secret', `${inside}/link`);

  const dir = openDir(inside, options);

  t.after(() => dir.close());
  return { top, inside, dir };
}

const text = (path) => fs.readFileSync(path, 'utf8');
const modeOf = (path) => fs.statSync(path).mode & 0o7777;

/** `call(dir, 'stat', ...)` is dir.stat in one run of the body, and dir.statSync in the other. */
function testBoth(name, body) {
  test(name, (t) => body(t, (dir, method, ...args) => dir[method](...args).then()));
  test(`${name} (sync)`, (t) =>
    body(t, async (dir, method, ...args) => dir[`${method}Sync`](...args)));
}

testBoth('reading gives bytes or text, within a limit and a digest', async (t, call) => {
  const { dir, inside } = newDir(t);
  const sha256 = createHash('sha256').update('content').digest('hex');
  const large = randomBytes(300_000);

  fs.writeFileSync(`${inside}/large`, large);
  assert.deepEqual(await call(dir, 'readFile', 'large'), large);
  assert.equal(await call(dir, 'readFile', 'file', 'utf8'), 'content');
  assert.deepEqual(
    await call(dir, 'readFile', 'file', { sha256, maxBytes: 7 }),
    Buffer.from('content'),
  );
  await assert.rejects(call(dir, 'readFile', 'file', { maxBytes: 6 }), { reason: 'limit' });
  await assert.rejects(call(dir, 'readFile', 'large', { sha256 }), { reason: 'digest' });
  await assert.rejects(call(dir, 'readFile', 'none'), { code: 'ENOENT', reason: 'system' });
});

testBoth('refusals have a reason, and are audited', async (t, call) => {
  const audited = [];
  const { dir, top, inside } = newDir(t, { audit: (_, refusal) => audited.push(refusal.reason) });
  const paths = ['../secret', `${top}/secret`, 'link', 'fifo'];
  const reasons = ['escape', 'escape', 'symlink', 'special'];

  execFileSync('mkfifo', [`${inside}/fifo`]);

  const sub = await call(dir, 'openDir', '.');

  dir.close();
  for (const [index, path] of paths.entries()) {
    await assert.rejects(call(sub, 'readFile', path), { reason: reasons[index] });
  }
  await assert.rejects(call(sub, 'writeFile', '../secret', ''), { reason: 'escape' });
  await assert.rejects(call(sub, 'readFile', 'none'), { code: 'ENOENT' });
  assert.deepEqual(audited, [...reasons, 'escape']);
  assert.equal(text(`${top}/secret`), 'secret');
});

testBoth('writing replaces a link, and honours mode and replace', async (t, call) => {
  const { dir, top, inside } = newDir(t);
  const large = randomBytes(2_500_000).subarray(3);

  await call(dir, 'writeFile', 'link', 'é\0');
  await call(dir, 'writeFile', 'large', large, { mode: 0o640, flush: false });
  await call(dir, 'writeFile', 'empty', new Uint8Array(0));
  await assert.rejects(call(dir, 'writeFile', 'file', '', { replace: false }), { code: 'EEXIST' });
  assert.ok(fs.readFileSync(`${inside}/large`).equals(large));
  assert.deepEqual([modeOf(`${inside}/link`), modeOf(`${inside}/large`)], [0o600, 0o640]);
  assert.deepEqual(
    ['link', 'empty', 'file', '../secret'].map((name) => text(`${inside}/${name}`)),
    ['é\0', '', 'content', 'secret'],
  );
  assert.equal(descriptorsUnder(top), 1);
});

testBoth('open gives a descriptor, with the flags of fs.open', async (t, call) => {
  const { dir, inside } = newDir(t);
  const outcome = async (open, path) => {
    const attempt = (work) =>
      Promise.resolve()
        .then(work)
        .catch((error) => error.code);

    fs.writeFileSync(`${inside}/file`, 'content');
    fs.rmSync(`${inside}/new`, { force: true });
    return attempt(async () => {
      const fd = await open(path);
      const wrote = await attempt(() => fs.writeSync(fd, 'x'));
      const read = await attempt(() => fs.readSync(fd, Buffer.alloc(9), 0, 9, 0));

      fs.closeSync(fd);
      return [wrote, read, text(`${inside}/${path}`), modeOf(`${inside}/${path}`)];
    });
  };

  for (const flags of ['r', 'r+', 'w', 'w+', 'wx', 'wx+', 'a', 'a+', 'ax', 'ax+']) {
    const mode = flags.startsWith('r') ? undefined : 0o640;

    for (const name of ['file', 'new']) {
      assert.deepEqual(
        await outcome((path) => call(dir, 'open', path, flags, mode), name),
        await outcome((path) => fs.openSync(`${inside}/${path}`, flags, mode), name),
        `${name} with ${flags}`,
      );
    }
  }
});

testBoth('stat and readlink describe the entry itself', async (t, call) => {
  const { dir, inside } = newDir(t);

  // Deno's own stat keeps only milliseconds.
  if (RUNTIME === 'deno') fs.utimesSync(`${inside}/file`, 1e9, 1e9 + 0.5);

  const { dev, ino, mtimeNs } = fs.statSync(`${inside}/file`, { bigint: true });
  const { uid, gid, mtimeMs } = fs.statSync(`${inside}/file`);

  assert.deepEqual(await call(dir, 'stat', 'file'), {
    ...{ type: 'file', mode: 0o644, size: 7, nlink: 1 },
    ...{ uid, gid, dev, ino, mtimeMs, mtimeNs },
  });
  assert.equal((await call(dir, 'stat', 'link')).type, 'symlink');
  assert.equal(await call(dir, 'readlink', 'link'), '../secret');
});

testBoth('a listing is whole, and keeps names that are not UTF-8', async (t, call) => {
  const { dir, inside } = newDir(t);
  const odd = Buffer.from('odd/\xff', 'latin1');

  for (let number = 0; number < 600; number++) fs.writeFileSync(`${inside}/${number}`, '');
  assert.deepEqual((await call(dir, 'readdir')).sort(), fs.readdirSync(inside).sort());
  await call(dir, 'mkdir', 'odd');
  await call(dir, 'writeFile', odd, 'abc');

  const [entry] = await call(dir, 'readdir', 'odd', { encoding: 'buffer', withStats: true });

  assert.deepEqual([entry.name, entry.type, entry.size], [odd.subarray(4), 'file', 3]);
  assert.equal(descriptorsUnder(inside), 1);
});

testBoth('directories are made, renamed and removed', async (t, call) => {
  const { dir, top, inside } = newDir(t);

  await assert.rejects(call(dir, 'mkdir', 'a/b'), { code: 'ENOENT' });
  await call(dir, 'mkdir', 'a/b', { recursive: true, mode: 0o750 });
  assert.equal(modeOf(`${inside}/a/b`), 0o750);
  await assert.rejects(call(dir, 'rename', 'link', 'file', { replace: false }), { code: 'EEXIST' });
  await call(dir, 'rename', 'link', 'moved', { to: await call(dir, 'openDir', 'a') });
  await call(dir, 'rmdir', 'a/b');
  assert.deepEqual(fs.readdirSync(`${inside}/a`), ['moved']);
  await call(dir, 'removeTree', 'a');
  await call(dir, 'unlink', 'file');
  assert.deepEqual([fs.readdirSync(inside), text(`${top}/secret`)], [[], 'secret']);
});

testBoth('a copy refuses or skips what is unsafe, and tells the right auditor', async (t, call) => {
  const audited = [];
  const auditor =
    (side) =>
    (operation, { reason }) =>
      audited.push([side, operation, reason]);
  const { dir } = newDir(t, { audit: auditor('from') });
  const target = scratch(t);
  const to = openDir(target, { audit: auditor('to') });

  await assert.rejects(call(dir, 'copy', 'link', 'a', { to }), { reason: 'symlink' });
  await assert.rejects(call(dir, 'copy', 'file', '../a', { to }), { reason: 'escape' });
  assert.deepEqual(audited, [
    ['from', 'copy', 'symlink'],
    ['to', 'copy', 'escape'],
  ]);

  const warnings = await warningsOf(() => call(dir, 'copy', '.', 'a', { to, skipUnsafe: true }));

  assert.deepEqual(
    warnings.map(({ code }) => code),
    ['CUBBY_SYMLINK'],
  );
  assert.deepEqual(
    [fs.readdirSync(`${target}/a`), text(`${target}/a/file`)],
    [['file'], 'content'],
  );
});

testBoth('a copy keeps to its limits', async (t, call) => {
  const { dir } = newDir(t);

  dir.mkdirSync('a/b/c/d', { recursive: true });
  dir.copySync('file', 'a/file');
  for (const limit of ['maxBytes', 'maxEntries', 'maxDepth']) {
    await assert.rejects(call(dir, 'copy', 'a', 'z', { [limit]: 1 }), { reason: 'limit' });
  }
  await assert.rejects(call(dir, 'copy', 'file', 'a/file', { replace: false }), { code: 'EEXIST' });
});

test('a copy reports progress', async (t) => {
  const { dir } = newDir(t);
  const reports = [];

  await dir.copy('file', 'a', { onProgress: (progress) => reports.push(progress) });
  assert.deepEqual(reports.at(-1), { entries: 1, bytes: 7 });
  await assert.rejects(dir.copy('file', 'a', { onProgress: () => assert.fail('mine') }), /mine/);
});

test('a copy can be aborted', needsNode('a pool that can be filled'), async (t) => {
  const { dir, inside } = newDir(t);
  const controller = new AbortController();

  // With every thread of the pool reading a FIFO, the copy cannot start before the abort.
  execFileSync('mkfifo', [`${inside}/fifo`]);

  const fifo = await fs.promises.open(`${inside}/fifo`, 'r+');
  const threads = Number(process.env.UV_THREADPOOL_SIZE ?? 4);
  const reads = Array.from({ length: threads }, () => fifo.read(Buffer.alloc(1), 0, 1, null));
  const copying = dir.copy('file', 'b', { signal: controller.signal });

  controller.abort();
  fs.writeSync(fifo.fd, Buffer.alloc(threads));
  await assert.rejects(copying, { name: 'AbortError' });
  await Promise.all(reads).then(() => fifo.close());
  assert.equal(fs.existsSync(`${inside}/b`), false);
});

test('a stream that fails or stalls leaves the old file, and nothing else', async (t) => {
  const { dir, inside } = newDir(t);
  const controller = new AbortController();
  const stalled = new PassThrough();
  const writing = dir.writeFile('file', stalled, { signal: controller.signal });

  stalled.write('half');
  await eventually(() => stalled.readableLength === 0);
  controller.abort();
  await assert.rejects(writing, { name: 'AbortError' });
  await assert.rejects(dir.writeFile('file', fs.createReadStream(`${inside}/none`)), {
    code: 'ENOENT',
  });
  await eventually(() => descriptorsUnder(inside) === 1);
  assert.deepEqual([fs.readdirSync(inside), text(`${inside}/file`)], [['file', 'link'], 'content']);
});

test('a buffer that is transferred during a write fails it', async (t) => {
  const { dir, inside } = newDir(t);
  const data = new Uint8Array(3 << 20);
  const writing = dir.writeFile('file', data);

  structuredClone(data.buffer, { transfer: [data.buffer] });
  await assert.rejects(writing, TypeError);
  assert.throws(() => dir.writeFileSync('file', data), /transferred/);
  assert.equal(text(`${inside}/file`), 'content');
});

test('the options of a directory take effect, and a descriptor stays ours', (t) => {
  const { inside, dir } = newDir(t);
  const fd = fs.openSync(inside);
  const other = openDir(fd, { followSymlinks: true, portableNames: true });

  fs.closeSync(fd);
  fs.symlinkSync('file', `${inside}/alias`);
  assert.equal(other.readFileSync('alias', 'utf8'), 'content');
  assert.throws(() => other.readFileSync('link'), { reason: 'escape' });
  assert.throws(() => other.mkdirSync('NUL'), { reason: 'unportable' });
  assert.throws(() => openDir('/').statSync('proc/version'), { reason: 'mount' });
  assert.equal(openDir('/', { crossMounts: true }).statSync('proc/version').type, 'file');
  assert.deepEqual(Object.keys(dir.guarantees), ['kernel', 'bindMounts']);
});
