// under.mjs SECONDS CMD...: runs CMD under a lock on `data`, or exits with 75.
import { spawnSync } from 'node:child_process';

import { withFileLock } from 'libcubby';

const [seconds, program, ...args] = process.argv.slice(2);
const run = () => spawnSync(program, args, { stdio: 'inherit' }).status ?? 1;

try {
  process.exitCode = await withFileLock('data', run, { timeout: seconds * 1000 });
} catch (error) {
  if (error.reason !== 'busy') throw error;
  process.exitCode = 75;
}
