// What helpers.bash expects of every program: see `meets_the_command`.
'use strict';

const fs = require('node:fs');

const { openDir, openRoot } = require('libcubby');

async function main() {
  const root = openRoot('cubby');
  const options = { key: 'a key' };

  if (root.tryLock('job', options) !== null) throw new Error('the lock was not held');

  const waiting = root.lock('job', { ...options, timeout: 120_000 });

  fs.writeFileSync('waiting', '');

  const lock = await waiting;

  await openDir('.').writeFile('result', `died=${Number(lock.ownerDied)}\n`);
  lock.release();
}

main();
