// agent.mjs KIND: agent.c's order "loop", for cubby and proper-lockfile with their defaults.
import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

import { openRoot } from 'libcubby';
import lockfile from 'proper-lockfile';

const root = openRoot(process.env.CUBBY_APP);
const takeAndLeave = {
  cubby: () => root.withLock('x', () => {}),
  'cubby-sync': () => root.lockSync('x').release(),
  'proper-lockfile': async () => (await lockfile.lock('guarded'))(),
  'proper-lockfile-sync': () => lockfile.lockSync('guarded')(),
}[process.argv[2]];

writeFileSync('guarded', '');
for await (const line of createInterface({ input: process.stdin })) {
  const [order, count] = line.split(' ');
  const start = process.hrtime.bigint();

  assert.equal(order, 'loop');
  for (let i = 0; i < count; i++) await takeAndLeave();
  console.log(Number(process.hrtime.bigint() - start) / count);
}
