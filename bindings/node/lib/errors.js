// The library's errors and warnings in Node's form.
'use strict';

const os = require('node:os');
const util = require('node:util');

const { isWindows } = require('./platform.js');

/** @import * as api from '../index.js' */
/** @import { Note } from './native.js' */

// Errno names by number; libuv's list lacks ESTALE and EDEADLK. Of two names, Node uses the first.
const CODES = new Map(
  Object.entries(os.constants.errno)
    .reverse()
    .map(([code, number]) => [number, code]),
);

/** Node on Windows has other names for these three. */
const USUAL_CODES = new Map([
  ['EWOULDBLOCK', 'EAGAIN'],
  ['WSAEDQUOT', 'EDQUOT'],
  ['WSAESTALE', 'ESTALE'],
]);

/** @param {number} errno positive */
function codeOf(errno) {
  const code = CODES.get(errno) ?? 'UNKNOWN';

  return USUAL_CODES.get(code) ?? code;
}

/** Node's errors have libuv's numbers, which on Windows are its own. @param {number} errno */
function numberOf(errno) {
  const code = codeOf(errno);
  const known = isWindows ? [...util.getSystemErrorMap()] : [];

  return known.find(([, [name]]) => name === code)?.[0] ?? -errno;
}

/** @implements {api.CubbyError} */
class CubbyError extends Error {
  /** @param {Omit<Note, 'role' | 'auditor' | 'operation'>} note */
  constructor(note) {
    super(note.message);
    this.code = codeOf(note.errno);
    this.errno = numberOf(note.errno);
    this.reason = note.reason;
    this.path = note.path || undefined;
    if (note.exitStatus >= 0) this.exitStatus = note.exitStatus;
  }
}
CubbyError.prototype.name = 'CubbyError';

/**
 * A failure that came as an errno, and not as one of the library's errors.
 * @param {number} errno
 * @param {string} sentence
 */
function systemError(errno, sentence, path = '') {
  const message = `cubby: ${sentence}`;

  return new CubbyError({ errno, message, reason: 'system', path, exitStatus: -1 });
}

/** Warnings not emitted yet. Node waits for the next tick, which process.exit() prevents. */
const pendingWarnings = /** @type {Set<Error>} */ (new Set());

function emitPendingWarnings() {
  // Bun 1.3 prints warnings without a listener, so emitting one shows nothing.
  const unheard = process.versions.bun !== undefined && process.listenerCount('warning') === 0;

  for (const warning of pendingWarnings) {
    if (unheard) console.error(`${warning}`);
    else process.emit('warning', warning);
  }
}

/** @param {{ message: string, reason: api.Reason, path?: string }} cause */
function warn({ message, reason, path }) {
  const warning = Object.assign(new Error(message.replace(/^cubby: (warning: )?/, '')), {
    name: 'CubbyWarning',
    code: `CUBBY_${reason.toUpperCase()}`,
    reason,
    path: path || undefined,
  });

  if (pendingWarnings.size === 0) process.on('exit', emitPendingWarnings);
  pendingWarnings.add(warning);
  process.nextTick(() => {
    pendingWarnings.delete(warning);
    if (pendingWarnings.size === 0) process.off('exit', emitPendingWarnings);
  });
  process.emitWarning(warning);
}

/**
 * Runs `work`, then `cleanUp`. When both fail, the second failure is a warning.
 * @template T
 * @param {() => T} work
 * @param {() => void | Promise<void>} cleanUp
 * @returns {Promise<Awaited<T>>}
 */
async function thenCleanUp(work, cleanUp) {
  let result;

  try {
    result = await work();
  } catch (error) {
    try {
      await cleanUp();
    } catch (second) {
      warn(second instanceof CubbyError ? second : { reason: 'system', message: String(second) });
    }
    throw error;
  }
  await cleanUp();
  return result;
}

module.exports = { CubbyError, codeOf, systemError, warn, thenCleanUp };
