// The operations of a confined directory, as steps that run synchronously or on the thread pool.
'use strict';

const { MAX_LENGTH } = require('node:buffer').constants;

const { constants } = require('./addon.js');
const check = require('./arguments.js');
const { call, step } = require('./call.js');
const { fileFor, requireDescriptors } = require('./descriptors.js');

/** @import * as api from '../index.js' */
/** @import { Dir, List, Status } from './native.js' */

/** The same limit as fs.readFile has. */
const DEFAULT_MAX_BYTES = 2 ** 31 - 1;

const { OPEN_READ: READ, OPEN_WRITE: WRITE, OPEN_EXCLUSIVE: EXCLUSIVE } = constants;
const CREATE = WRITE | constants.OPEN_CREATE;

const openFlags = check.oneOf({
  r: READ,
  'r+': READ | WRITE,
  w: CREATE | constants.OPEN_TRUNCATE,
  'w+': CREATE | constants.OPEN_TRUNCATE | READ,
  wx: CREATE | EXCLUSIVE,
  'wx+': CREATE | EXCLUSIVE | READ,
  a: CREATE | constants.OPEN_APPEND,
  'a+': CREATE | constants.OPEN_APPEND | READ,
  ax: CREATE | constants.OPEN_APPEND | EXCLUSIVE,
  'ax+': CREATE | constants.OPEN_APPEND | EXCLUSIVE | READ,
});

/** @type {Map<number, api.Stats['type']>} */
const TYPES = new Map([
  [constants.TYPE_FILE, 'file'],
  [constants.TYPE_DIRECTORY, 'directory'],
  [constants.TYPE_SYMLINK, 'symlink'],
  [constants.TYPE_FIFO, 'fifo'],
  [constants.TYPE_SOCKET, 'socket'],
  [constants.TYPE_DEVICE, 'device'],
]);

/** @param {unknown} value @param {string} name */
function contentEncoding(value, name) {
  if (value === null || (typeof value === 'string' && Buffer.isEncoding(value))) return value;
  throw check.wrongValue(name, 'an encoding', value);
}

const READ_OPTIONS = { encoding: contentEncoding, maxBytes: check.limit, sha256: check.text };
const WRITE_OPTIONS = {
  mode: check.mode,
  replace: check.boolean,
  flush: check.boolean,
  edit: check.boolean,
  inPlace: check.boolean,
};
const NAME_OPTIONS = { encoding: check.oneOf({ utf8: 'utf8', buffer: 'buffer' }) };
const LIST_OPTIONS = { ...NAME_OPTIONS, withStats: check.boolean };
const FIND_OPTIONS = { ...LIST_OPTIONS, glob: check.text };
const MKDIR_OPTIONS = { recursive: check.boolean, mode: check.mode };

/** @param {Status} status @returns {api.Stats} */
function statsOf({ type, mode, uid, gid, size, nlink, dev, ino, seconds, nanoseconds }) {
  return {
    type: /** @type {api.Stats['type']} */ (TYPES.get(type)),
    ...{ mode, uid, gid, size, nlink, dev, ino },
    mtimeMs: seconds * 1e3 + nanoseconds / 1e6,
    mtimeNs: BigInt(seconds) * 1000000000n + BigInt(nanoseconds),
  };
}

/** @param {Buffer} name @param {string | undefined} encoding */
function decodeName(name, encoding) {
  return encoding === 'buffer' ? name : name.toString();
}

/**
 * The operations that take nothing but a path.
 * @template {'dirOpenSub' | 'dirStat' | 'dirReadlink' | 'listOpen' | 'dirUnlink' | 'dirRmdir'
 *   | 'dirRemoveTree'} N
 * @param {N} name
 * @param {Dir} dir
 * @param {unknown} path
 */
function* onPath(name, dir, path) {
  const args = [dir, check.path(path, 'path')];

  return yield* step(name, .../** @type {import('./native.js').Arguments<N>} */ (args));
}

/** @param {Dir} dir @param {unknown} path @param {unknown} flags @param {unknown} mode */
function* open(dir, path, flags = 'r', mode) {
  const bits = mode === undefined ? 0 : check.mode(mode, 'mode');
  const target = check.path(path, 'path');
  const how = openFlags(flags, 'flags');

  requireDescriptors();
  return fileFor(yield* step('fileOpen', dir, target, how, bits), how);
}

/** @param {Dir} dir @param {unknown} path @param {unknown} options */
function* readFile(dir, path, options) {
  const given = typeof options === 'string' ? { encoding: options } : options;
  const {
    encoding,
    maxBytes = DEFAULT_MAX_BYTES,
    sha256 = null,
  } = check.options(given, READ_OPTIONS);
  const most = Math.min(maxBytes, MAX_LENGTH);
  const data = yield* step('fileRead', dir, check.path(path, 'path'), most, sha256);

  return encoding ? data.toString(encoding) : data;
}

/** @param {api.WriteOptions} checked */
function writeFlags({ replace = true, flush = true, edit, inPlace }) {
  return (
    (replace ? 0 : constants.WRITE_NO_REPLACE) |
    (flush ? 0 : constants.WRITE_NO_SYNC) |
    (edit ? constants.WRITE_EDIT : 0) |
    (inPlace ? constants.WRITE_IN_PLACE : 0)
  );
}

/** @param {Dir} dir @param {unknown} path @param {unknown} data @param {unknown} options */
function* writeFile(dir, path, data, options) {
  const checked = check.options(options, WRITE_OPTIONS);
  const target = check.path(path, 'path');

  yield* step(
    'fileWrite',
    dir,
    target,
    writeFlags(checked),
    checked.mode ?? 0,
    check.data(data, 'data'),
  );
}

/** @param {Dir} dir @param {unknown} path @param {api.WriteOptions} checked */
function openWriter(dir, path, checked) {
  return step('writerOpen', dir, check.path(path, 'path'), writeFlags(checked), checked.mode ?? 0);
}

/** @param {Dir} dir @param {unknown} path */
function* stat(dir, path) {
  return statsOf(yield* onPath('dirStat', dir, path));
}

/** @param {Dir} dir @param {unknown} path @param {unknown} options */
function* readlink(dir, path, options) {
  const { encoding } = check.options(options, NAME_OPTIONS);

  return decodeName(yield* onPath('dirReadlink', dir, path), encoding);
}

/**
 * Gives none at the end.
 * @param {List} list
 * @param {{ encoding?: string, withStats?: boolean }} checked
 */
function* nextEntries(list, { encoding, withStats = false }) {
  const batch = yield* step('listNext', list, Number(withStats));

  return batch.map((entry) => {
    const name = decodeName(entry.name, encoding);

    return withStats ? { name, ...statsOf(entry) } : name;
  });
}

/** @param {Dir} dir @param {unknown} path @param {unknown} options */
function* readdir(dir, path = '.', options) {
  const checked = check.options(options, LIST_OPTIONS);
  const list = yield* onPath('listOpen', dir, path);
  const entries = [];

  try {
    for (;;) {
      const batch = yield* nextEntries(list, checked);

      if (batch.length === 0) return entries;
      entries.push(...batch);
    }
  } finally {
    call('close', list);
  }
}

/** @param {Dir} dir @param {unknown} path @param {unknown} options */
function* openFind(dir, path = '.', options) {
  const checked = check.options(options, FIND_OPTIONS);
  const list = yield* step('listFind', dir, check.path(path, 'path'), checked.glob ?? null);

  return { list, checked };
}

/** Here 0 is a mode too. @param {Dir} dir @param {unknown} path @param {unknown} mode */
function* chmod(dir, path, mode) {
  yield* step('dirChmod', dir, check.path(path, 'path'), check.integer(0, 0o7777)(mode, 'mode'));
}

/** @param {Dir} dir @param {unknown} path @param {unknown} options */
function* mkdir(dir, path, options) {
  const { recursive, mode = 0 } = check.options(options, MKDIR_OPTIONS);

  yield* step(
    'dirMkdir',
    dir,
    check.path(path, 'path'),
    recursive ? constants.MKDIR_PARENTS : 0,
    mode,
  );
}

module.exports = {
  WRITE_OPTIONS,
  chmod,
  mkdir,
  nextEntries,
  onPath,
  open,
  openFind,
  openFlags,
  openWriter,
  readFile,
  readdir,
  readlink,
  stat,
  writeFile,
};
