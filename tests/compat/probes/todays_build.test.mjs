// Joins a release's Node tests, to show which binding and command they and their children use.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import { COMMAND, newRoot, PACKAGE } from './support.mjs';

test('the suite runs todays build', (t) => {
  const installed = `${fs.realpathSync(process.env.CUBBY_TEST_WORK)}/node_modules/`;

  newRoot(t);
  assert.ok(PACKAGE.startsWith(installed), PACKAGE);
  assert.ok(fs.readFileSync('/proc/self/maps', 'utf8').includes(` ${installed}`));
  assert.equal(COMMAND, `${process.env.CUBBY_TEST_BUILD}/bin/cubby`);
});
