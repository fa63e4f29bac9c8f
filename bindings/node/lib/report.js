// The reports of status, doctor and clean.
'use strict';

const { codeOf, systemError } = require('./errors.js');

/** @import * as api from '../index.js' */
/** @import { Item, Steps } from './native.js' */

/** @param {Item} row @returns {api.Item} */
function itemOf({ errno, ...row }) {
  return { ...row, path: row.path || undefined, code: errno === 0 ? undefined : codeOf(errno) };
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
