// A lock beside the data: flock(2) on a file that the caller names, with no root.
'use strict';

const fs = require('node:fs');
const { resolve } = require('node:path');

const { throwIfAborted } = require('./abort.js');
const check = require('./arguments.js');
const { call } = require('./call.js');
const { Lock, lockFlags } = require('./lock.js');
const { newOptions } = require('./options.js');
const { isWindows } = require('./platform.js');
const { finishQueued } = require('./queue.js');
const { withLock } = require('./with-lock.js');

/** @import * as api from '../index.js' */
/** @import { Options } from './native.js' */

const { FOREVER } = check;

const SYNC_OPTIONS = { shared: check.boolean, timeout: check.timeout };
const LOCK_OPTIONS = { ...SYNC_OPTIONS, signal: check.signal };
const WITH_LOCK_OPTIONS = { ...LOCK_OPTIONS, reentrant: check.boolean };

/** @type {Options | undefined} */
let defaults;

/** They carry only the reporter, which turns the library's warnings into Node's. */
function defaultOptions() {
  return (defaults ??= newOptions({}).handle);
}

/**
 * The path is used again after the call, when the working directory may be another. path.resolve
 * would also drop a `..` that follows a symbolic link, and so name another file. Windows does
 * that to every path.
 * @param {unknown} path
 */
function absolute(path) {
  const checked = check.text(path, 'path');

  // path.resolve drops a final slash, and the name of a directory would then make a file.
  if (isWindows) return checked && resolve(checked) + (/[/\\]$/.test(checked) ? '\\' : '');
  return /^[^/]/.test(checked) ? `${process.cwd().replace(/\/$/, '')}/${checked}` : checked;
}

/** A file has many paths, so it is known by its inode. @param {string} path */
function identify(path) {
  try {
    const { dev, ino } = fs.lstatSync(path, { bigint: true });

    return `${dev}:${ino}`;
  } catch {
    // The library reports a bad path, and a file that was removed blocks nobody.
    return undefined;
  }
}

/** @param {string} path @param {api.FileLockOptions} options checked already */
async function acquire(path, { shared, signal, timeout = FOREVER }) {
  throwIfAborted(signal);

  const wait = call('waitForFile', path, lockFlags(shared), defaultOptions(), timeout);

  return Lock.from(await finishQueued(path, wait, timeout, signal));
}

/** @type {typeof api.withFileLock} */
async function withFileLock(file, work, options) {
  check.callback(work, 'work');

  const checked = check.options(options, WITH_LOCK_OPTIONS);
  const path = absolute(file);

  return await withLock(
    { ...checked, path, identify: () => identify(path), acquire: () => acquire(path, checked) },
    work,
  );
}

/** @type {typeof api.lockFile} */
async function lockFile(path, options) {
  return await acquire(absolute(path), check.options(options, LOCK_OPTIONS));
}

/** @type {typeof api.lockFileSync} */
function lockFileSync(path, options) {
  const { shared, timeout = FOREVER } = check.options(options, SYNC_OPTIONS);

  return Lock.from(call('lockFile', absolute(path), lockFlags(shared), defaultOptions(), timeout));
}

module.exports = { lockFile, lockFileSync, withFileLock };
