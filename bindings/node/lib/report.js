// The reports of status, doctor and clean.
'use strict';

const { codeOf, systemError } = require('./errors.js');

/** @import * as api from '../index.js' */
/** @import { Item, Run, Steps } from './native.js' */

/** @param {Run} run @returns {api.Run} */
function runOf({ pid, version, key, started, ended, exitStatus }) {
  return {
    pid,
    version: version || undefined,
    key: key || undefined,
    started: started || undefined,
    ended: ended || undefined,
    exitStatus: exitStatus < 0 ? undefined : exitStatus,
  };
}

/** @param {Item} row @returns {api.Item} */
function itemOf({ errno, run, ...row }) {
  const code = errno === 0 ? undefined : codeOf(errno);

  return { ...row, path: row.path || undefined, code, ...(run && { run: runOf(run) }) };
}

/** @param {Steps<Item[]>} steps @returns {Steps<api.Item[]>} */
function* report(steps) {
  return (yield* steps).map(itemOf);
}

/**
 * Throws the first failure in a report, for a caller who would not look at it.
 * @param {Steps<Item[]>} steps
 * @returns {Steps<api.Item[]>}
 */
function* checkedReport(steps) {
  const rows = yield* steps;
  const items = rows.map(itemOf);
  const failed = rows.find((row) => row.errno !== 0);

  if (failed === undefined) return items;
  throw Object.assign(systemError(failed.errno, failed.detail, failed.path), { items });
}

module.exports = { report, checkedReport };
