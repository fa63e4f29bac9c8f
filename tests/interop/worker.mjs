// worker.c in JavaScript.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

import { openRoot } from 'libcubby';

async function update(recount, die) {
  const text = readFileSync(recount ? 'ledger' : 'counter', 'utf8');
  const number = recount ? text.split('\n').length : Number(text) + 1;

  await sleep(1);
  appendFileSync('ledger', `${number} mjs\n`);
  if (die) process.kill(process.pid, 'SIGKILL');
  writeFileSync('counter', `${number}\n`, { flag: 'r+' });
}

const [mode, last] = process.argv.slice(2);
const root = openRoot('cubby');

for (let turn = 1; ; turn++) {
  const isLast = turn === Number(last);

  if (mode === 'locked') await root.withLock('ledger', (lock) => update(lock.ownerDied, isLast));
  else await update(true, isLast);
  if (turn === 1) console.log(String(process.pid));
  await sleep(5);
}
