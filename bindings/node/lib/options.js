// The library's options object. It holds only a little memory, so it is left to the collector.
'use strict';

const { constants, findCommand } = require('./addon.js');
const check = require('./arguments.js');
const { call } = require('./call.js');

/** @import { Auditor, Options } from './native.js' */

const DIR_OPTIONS = {
  crossMounts: check.boolean,
  followSymlinks: check.boolean,
  followAllowed: check.boolean,
  portableNames: check.boolean,
  strict: check.boolean,
  audit: check.callback,
};

let lastAuditor = 0;

/**
 * @typedef {object} Settings
 * @property {number} [scope]
 * @property {string} [parent]
 * @property {boolean} [strict]
 * @property {boolean} [crossMounts]
 * @property {boolean} [followSymlinks]
 * @property {boolean} [followAllowed]
 * @property {boolean} [portableNames]
 * @property {number} [maxBytes]
 * @property {number} [maxEntries]
 * @property {number} [maxDepth]
 * @property {{ uid: number, gid: number }} [owner]
 * @property {Auditor['audit']} [audit]
 */

/** @param {Settings} settings checked already */
function newOptions(settings) {
  const handle = call('optionsNew');
  const auditor = settings.audit && { id: ++lastAuditor, audit: settings.audit };
  const flags =
    (settings.strict ? constants.OPTION_STRICT : 0) |
    (settings.crossMounts ? constants.OPTION_CROSS_MOUNTS : 0) |
    (settings.followSymlinks ? constants.OPTION_FOLLOW_SYMLINKS : 0) |
    (settings.followAllowed ? constants.OPTION_FOLLOW_ALLOWED : 0) |
    (settings.portableNames ? constants.OPTION_PORTABLE_NAMES : 0);
  const limits = new Map([
    [constants.LIMIT_BYTES, settings.maxBytes],
    [constants.LIMIT_ENTRIES, settings.maxEntries],
    [constants.LIMIT_DEPTH, settings.maxDepth],
  ]);

  call('optionsSetFlags', handle, flags);
  if (settings.scope !== undefined) call('optionsSetScope', handle, settings.scope);
  if (settings.parent !== undefined) call('optionsSetParent', handle, settings.parent);
  if (settings.owner) call('optionsSetOwner', handle, settings.owner.uid, settings.owner.gid);
  if (auditor !== undefined) call('optionsSetAudit', handle, auditor.id);
  for (const [limit, value] of limits) {
    if (value !== undefined) call('optionsSetLimit', handle, limit, value);
  }
  return { handle, auditor };
}

/** @type {{ command: string | undefined, defaults?: Options } | undefined} */
let known;

/**
 * @param {{ key?: string, serverVersion?: string, cwd?: string, env?: string[] }} settings
 *   checked already
 */
function serverOptions({ key, serverVersion, cwd, env = [] }) {
  known ??= { command: findCommand() };

  const isDefault = (key ?? serverVersion ?? cwd ?? env[0]) === undefined;

  if (isDefault && known.defaults !== undefined) return known.defaults;

  const handle = call('optionsNew');
  const values = new Map([
    [constants.SERVER_SUPERVISOR, known.command],
    [constants.SERVER_KEY, key],
    [constants.SERVER_VERSION, serverVersion],
    [constants.SERVER_CWD, cwd],
  ]);

  for (const [setting, value] of values) {
    if (value !== undefined) call('optionsSetServer', handle, setting, value);
  }
  for (const assignment of env) call('optionsSetServer', handle, constants.SERVER_ENV, assignment);
  if (isDefault) known.defaults = handle;
  return handle;
}

module.exports = { DIR_OPTIONS, newOptions, serverOptions };
