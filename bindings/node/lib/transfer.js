// The operations between two directories: rename and copy.
'use strict';

const { onAbort, throwIfAborted } = require('./abort.js');
const { constants } = require('./addon.js');
const check = require('./arguments.js');
const { call, runOnPool, step } = require('./call.js');
const { CubbyError } = require('./errors.js');
const { newOptions } = require('./options.js');

/** @import * as api from '../index.js' */
/** @import { Auditor, Dir, Progress } from './native.js' */

/**
 * @typedef {object} Route
 * @property {[Dir, api.Path, Dir, api.Path]} ends
 * @property {(Auditor | undefined)[]} auditors
 */

const PROGRESS_INTERVAL = 100;

const id = check.integer(0, 2 ** 32 - 2);

/** @param {unknown} value @param {string} name */
function owner(value, name) {
  if (typeof value !== 'object' || value === null) throw check.wrongType(name, 'an object', value);

  const { uid, gid } = check.options(value, { uid: id, gid: id });

  return { uid: id(uid, `${name}.uid`), gid: id(gid, `${name}.gid`) };
}

const RENAME_OPTIONS = { replace: check.boolean };
const COPY_OPTIONS = {
  ...RENAME_OPTIONS,
  flush: check.boolean,
  skipUnsafe: check.boolean,
  keepLinks: check.boolean,
  allowHardlinks: check.boolean,
  keepTimes: check.boolean,
  skipUnreadable: check.boolean,
  owner,
  maxBytes: check.limit,
  maxEntries: check.limit,
  maxDepth: check.limit,
};
const ASYNC_COPY_OPTIONS = { ...COPY_OPTIONS, signal: check.signal, onProgress: check.callback };

/** @param {Route} route @param {{ replace?: boolean }} checked */
function rename({ ends }, { replace = true }) {
  return step('dirRename', ...ends, replace ? 0 : constants.RENAME_NO_REPLACE);
}

/** @param {Route} route @param {api.CopyOptions} checked @param {Progress} progress */
function copy({ ends }, checked, progress = call('progressNew')) {
  const { replace = true, flush = true, skipUnsafe } = checked;
  const flags =
    (replace ? 0 : constants.COPY_NO_REPLACE) |
    (flush ? 0 : constants.COPY_NO_SYNC) |
    (skipUnsafe ? constants.COPY_SKIP_UNSAFE : 0) |
    (checked.keepLinks ? constants.COPY_KEEP_LINKS : 0) |
    (checked.allowHardlinks ? constants.COPY_ALLOW_HARDLINKS : 0) |
    (checked.keepTimes ? constants.COPY_KEEP_TIMES : 0) |
    (checked.skipUnreadable ? constants.COPY_SKIP_UNREADABLE : 0);

  return step('dirCopy', ...ends, flags, newOptions(checked).handle, progress);
}

/** @param {Route} route @param {api.AsyncCopyOptions} checked */
async function copyOnPool(route, checked) {
  const { signal, onProgress } = checked;

  throwIfAborted(signal);

  const progress = call('progressNew');
  const cancel = () => call('progressCancel', progress);
  /** @type {unknown[]} */
  const thrown = [];
  const report = () => {
    try {
      if (thrown.length > 0) return;
      onProgress?.({
        entries: call('progressEntries', progress),
        bytes: call('progressBytes', progress),
      });
    } catch (error) {
      thrown.push(error);
      cancel();
    }
  };
  const stopListening = onAbort(signal, cancel);
  const timer = onProgress && setInterval(report, PROGRESS_INTERVAL);

  try {
    await runOnPool(copy(route, checked, progress), route.auditors);
    report();
  } catch (error) {
    if (!(error instanceof CubbyError && error.code === 'ECANCELED')) throw error;
    throwIfAborted(signal);
    thrown.push(error);
  } finally {
    clearInterval(timer);
    stopListening();
  }
  if (thrown.length > 0) throw thrown[0];
}

module.exports = { RENAME_OPTIONS, COPY_OPTIONS, ASYNC_COPY_OPTIONS, rename, copy, copyOnPool };
