// Lets the library see process.env. Node and Deno write it through to the process; Bun does so
// only on Windows.
'use strict';

const { call } = require('./call.js');
const { isWindows } = require('./platform.js');

/** Without this, a CUBBY_PARENT from the program or its .env file would choose no root on Bun. */
function exportEnvironment() {
  if (process.versions.bun === undefined || isWindows) return;
  if (!require('node:worker_threads').isMainThread) return;

  const exported = new Map(
    call('environmentList').map((entry) => {
      const [name = '', ...rest] = entry.split('=');

      return [name, rest.join('=')];
    }),
  );

  for (const name of new Set([...exported.keys(), ...Object.keys(process.env)])) {
    // Bun keeps whatever was assigned, where Node would make it a string.
    const value = process.env[name]?.toString();

    if (name !== '' && value !== exported.get(name)) call('environmentSet', name, value ?? null);
  }
}

module.exports = { exportEnvironment };
