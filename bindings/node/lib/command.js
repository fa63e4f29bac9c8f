// Runs the command for a launcher that needs JavaScript, and ends as the command did.
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const path = require('node:path');

const { isWindows, platform } = require('./platform.js');

const EXIT_SYSTEM = 74;
const EXIT_SIGNAL_BASE = 128;

/** @param {string} script @param {string[]} args */
function startOnUnix(script, args) {
  const started = spawn('/bin/sh', [script, ...args], { stdio: 'inherit' });

  for (const signal of /** @type {const} */ (['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'])) {
    process.on(signal, () => started.kill(signal));
  }
  return started;
}

/**
 * The console gives Ctrl-C to the command too, and kill() would end it with no time to release.
 * @param {string} program
 * @param {string[]} args
 */
function startOnWindows(program, args) {
  for (const signal of ['SIGINT', 'SIGBREAK']) process.on(signal, () => {});
  return spawn(program, args, { stdio: 'inherit' });
}

const name = isWindows ? `prebuilds/${platform()}/cubby.exe` : 'bin/cubby';
const file = path.join(__dirname, '..', name);
const child = (isWindows ? startOnWindows : startOnUnix)(file, process.argv.slice(2));

child.on('error', (error) => {
  console.error(`cubby: cannot run ${file}: ${error.message}`);
  process.exit(EXIT_SYSTEM);
});
child.on('exit', (status, signal) => {
  process.exit(signal === null ? (status ?? 0) : EXIT_SIGNAL_BASE + constants.signals[signal]);
});
