// Runs the command for a launcher that takes every bin for JavaScript, and ends as the command did.
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const path = require('node:path');

const EXIT_SYSTEM = 74;
const EXIT_SIGNAL_BASE = 128;

const script = path.join(__dirname, '../bin/cubby');
const child = spawn('/bin/sh', [script, ...process.argv.slice(2)], { stdio: 'inherit' });

for (const signal of /** @type {const} */ (['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'])) {
  process.on(signal, () => child.kill(signal));
}
child.on('error', (error) => {
  console.error(`cubby: cannot run ${script}: ${error.message}`);
  process.exit(EXIT_SYSTEM);
});
child.on('exit', (status, signal) => {
  process.exit(signal === null ? (status ?? 0) : EXIT_SIGNAL_BASE + constants.signals[signal]);
});
