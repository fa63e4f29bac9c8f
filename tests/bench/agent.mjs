// agent.mjs KIND [BINDING]: agent.c for cubby and, in the order "loop" alone, for proper-lockfile.
import assert from 'node:assert';
import { writeFileSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';

import lockfile from 'proper-lockfile';

const DEADLINE = 600_000;

const [kind, binding = 'libcubby'] = process.argv.slice(2);
const root = (await import(binding)).openRoot(process.env.CUBBY_APP);
const takeAndLeave = {
  cubby: () => root.withLock('x', () => {}),
  'cubby-sync': () => root.lockSync('x').release(),
  'proper-lockfile': async () => (await lockfile.lock('guarded'))(),
  'proper-lockfile-sync': () => lockfile.lockSync('guarded')(),
}[kind];

async function loop(count) {
  const start = process.hrtime.bigint();

  for (let i = 0; i < count; i++) await takeAndLeave();
  return Number(process.hrtime.bigint() - start) / count;
}

function sleep(microseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, microseconds / 1000);
}

let lock;
let leftAt;

writeFileSync('guarded', '');
for await (const line of createInterface({ input: process.stdin })) {
  const [order, number] = line.split(' ');

  if (order === 'loop') {
    writeSync(1, `${await loop(Number(number))}\n`);
  } else if (order === 'take') {
    lock = await root.lock('x', { timeout: DEADLINE });
    writeSync(1, `${process.hrtime.bigint()}\n`);
  } else if (order === 'leave') {
    sleep(Number(number));
    leftAt = process.hrtime.bigint();
    lock.release();
  } else {
    assert.equal(order, 'when');
    writeSync(1, `${leftAt}\n`);
  }
}
