// Tells when a descriptor is readable. One thread of the addon polls all those of this event loop.
'use strict';

const { addon } = require('./addon.js');
const { call } = require('./call.js');
const { codeOf, systemError } = require('./errors.js');

/** @import { Watcher } from './native.js' */

/** An id and an errno share one word, which may have 32 bits. */
const ID_COUNT = 2 ** 24;

/** @type {Map<number, (error?: Error) => void>} */
const callbacks = new Map();
/** @type {Watcher | undefined} */
let watcher;
let lastId = 0;

/** @param {number} errno @param {string} what */
function failure(errno, what) {
  return systemError(errno, `${codeOf(errno)}: ${what}`);
}

/** @param {number} id @param {number} errno */
function onReady(id, errno) {
  const callback = callbacks.get(id);

  callbacks.delete(id);
  try {
    callback?.(errno === 0 ? undefined : failure(errno, 'cannot poll a descriptor'));
  } catch (error) {
    // Thrown into the addon, it would be dropped or only printed, depending on the runtime.
    setImmediate(() => {
      throw error;
    });
  }
}

/** The thread starts with the first watch, so a program that never waits has none. */
function startWatcher() {
  const started = addon.watcherNew(onReady);

  if (typeof started === 'number') throw failure(started, 'cannot start a thread to wait in');
  return started;
}

/**
 * Calls back once, when `fd` is readable, hung up or cannot be polled. It keeps no process alive.
 * @param {number} fd
 * @param {(error?: Error) => void} callback
 * @returns {() => void} stops watching, after which the descriptor may be closed
 */
function watch(fd, callback) {
  const started = (watcher ??= startWatcher());

  do lastId = (lastId + 1) % ID_COUNT;
  while (callbacks.has(lastId));

  const id = lastId;

  call('watchAdd', started, fd, id);
  callbacks.set(id, callback);
  return () => {
    if (callbacks.get(id) !== callback) return;
    callbacks.delete(id);
    call('watchRemove', started, id);
  };
}

module.exports = { watch };
