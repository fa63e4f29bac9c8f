// The path policy.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import { createPolicy } from 'libcubby';

import { scratch, warningsOf } from './support.mjs';

test('decisions have the shape of those of `cubby check`', () => {
  const policy = createPolicy({ allow: ['/srv/w'], deny: ['/srv/w/.git'] });
  const expected = [
    { input: 'a/../b', decision: 'allow', path: '/srv/w/b', root: '/srv/w', rel: 'b' },
    { input: '/srv/wx', decision: 'deny', path: '/srv/wx' },
    { input: '.git/a', decision: 'deny', path: '/srv/w/.git/a' },
    { input: '../x', decision: 'reject', reason: 'escapes' },
    { input: '', decision: 'reject', reason: 'empty' },
    { input: 'a\0b', decision: 'reject', reason: 'nul' },
    { input: 'a\ud800', decision: 'reject', reason: 'encoding' },
  ];

  assert.deepEqual(
    expected.map(({ input }) => policy.decide(input)),
    expected,
  );
  assert.equal(createPolicy({ allowAll: true, base: '/a' }).decide('😀').path, '/a/😀');
});

test('a bad root is an error, and a mistake a warning', async (t) => {
  const mistaken = { allow: ['/srv/w'], deny: ['/srv/x'] };
  const missing = { allow: [`${scratch(t)}/none`] };
  const count = async (options) => (await warningsOf(() => createPolicy(options))).length;

  assert.throws(() => createPolicy({ allow: ['/srv/w/'] }), { code: 'EINVAL', reason: 'invalid' });
  assert.throws(() => createPolicy({ ...mistaken, strict: true }), { code: 'EACCES' });
  assert.equal(await count(mistaken), 1);
  assert.deepEqual([await count(missing), await count({ ...missing, reviewDisk: true })], [0, 1]);
});

for (const form of ['', 'Sync']) {
  test(`open${form} and openDir${form} keep to the rules`, async (t) => {
    const top = scratch(t);
    const audited = [];
    const audit = (_, refusal) => audited.push(refusal.reason);
    const policy = createPolicy({ allow: [top], deny: [`${top}/.git`] });
    const denied = { code: 'EACCES', reason: 'denied' };

    fs.mkdirSync(`${top}/.git`);
    fs.closeSync(await policy[`open${form}`]('new', 'wx', { mode: 0o640 }));
    assert.equal(fs.statSync(`${top}/new`).mode & 0o777, 0o640);
    await assert.rejects(async () => policy[`open${form}`]('.git/new', 'w', { audit }), denied);

    const dir = await policy[`openDir${form}`](top, { audit });

    await assert.rejects(dir.rename('new', '.git/new'), denied);
    assert.deepEqual([audited, fs.readdirSync(`${top}/.git`)], [['denied', 'denied'], []]);
  });
}
