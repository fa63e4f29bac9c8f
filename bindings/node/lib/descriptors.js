// Hands the library's descriptors to the runtime. Not every Bun or Deno takes them as Node does.
'use strict';

const { constants } = require('./addon.js');
const { call } = require('./call.js');
const { isWindows } = require('./platform.js');

const { bun, deno } = process.versions;

/** @param {string} problem @param {ErrorOptions} [options] */
function unsupported(problem, options) {
  return Object.assign(new Error(`cubby: ${problem}`, options), { code: 'ERR_CUBBY_UNSUPPORTED' });
}

/** @param {string | undefined} version @param {number} major @param {number} minor */
function isBefore(version, major, minor) {
  const [ownMajor = Infinity, ownMinor = 0] = version?.split('.').map(Number) ?? [];

  return ownMajor < major || (ownMajor === major && ownMinor < minor);
}

/** Older Denos number files in a table of their own, where a descriptor could name another one. */
function requireDescriptors() {
  if (isWindows && deno !== undefined) throw unsupported('on Windows, Deno takes no descriptors');
  if (isBefore(deno, 2, 8)) {
    throw unsupported(`sockets and descriptors need Deno 2.8 or later, and this is ${deno}`);
  }
}

/** Bun 1.3's net.Socket ignores `fd`, and with connect({ fd }) it loses what comes after end(). */
function requireSockets() {
  // There the library refuses, whatever the runtime.
  if (isWindows) return;
  requireDescriptors();
  if (isBefore(bun, 1, 5)) throw unsupported(`sockets need Bun 1.5 or later, and this is ${bun}`);
}

/** @param {number} fd @param {boolean | undefined} allowHalfOpen */
function socketFor(fd, allowHalfOpen = false) {
  // Load node:net on demand, so that programs that only lock start faster.
  const { Socket } = require('node:net');

  return new Socket({ fd, readable: true, writable: true, allowHalfOpen });
}

/** @template T @param {number} fd one of the library's @param {() => T} use */
function thenClose(fd, use) {
  try {
    return use();
  } finally {
    call('descriptorClose', fd);
  }
}

/**
 * Lends `use` the library's number for a descriptor of node:fs, which on Windows is another.
 * @template T
 * @param {number} fd
 * @param {(fd: number) => T} use
 */
function withDescriptor(fd, use) {
  if (!isWindows) return use(fd);

  const own = call('descriptorFromHost', fd);

  return thenClose(own, () => use(own));
}

/**
 * Gives a descriptor that node:fs accepts. Deno's accepts only those that it opened, so there the
 * file is opened again through /dev/fd, which names the open file and looks up none of its path.
 * @param {number} fd
 * @param {number} flags the OPEN_ flags that it was opened with
 */
function fileFor(fd, flags) {
  if (isWindows) return thenClose(fd, () => call('descriptorToHost', fd));
  if (deno === undefined) return fd;

  const fs = require('node:fs');
  const { O_APPEND, O_RDONLY, O_RDWR, O_WRONLY } = fs.constants;
  const writing = flags & constants.OPEN_READ ? O_RDWR : O_WRONLY;
  const access = flags & constants.OPEN_WRITE ? writing : O_RDONLY;

  try {
    return fs.openSync(`/dev/fd/${fd}`, access | (flags & constants.OPEN_APPEND ? O_APPEND : 0));
  } catch (cause) {
    const { message } = /** @type {Error} */ (cause);

    throw unsupported(`Deno takes a file only by opening /dev/fd, and cannot: ${message}`, {
      cause,
    });
  } finally {
    call('descriptorClose', fd);
  }
}

module.exports = { fileFor, requireDescriptors, requireSockets, socketFor, withDescriptor };
