// A held lock. The addon keeps its handle from the garbage collector.
'use strict';

const { errno } = require('node:os').constants;

const { constants } = require('./addon.js');
const { call } = require('./call.js');
const { systemError } = require('./errors.js');

/** @import * as api from '../index.js' */
/** @import * as native from './native.js' */

/**
 * What the Locks of one acquisition share. There are several once it has been entered again.
 * @typedef {{ handle: native.Lock, users: number, abandoned: boolean }} Hold
 */

/** @implements {api.Lock} */
class Lock {
  #hold;
  #ownerDied;
  #held = true;

  /** @param {Hold} hold @param {boolean} ownerDied */
  constructor(hold, ownerDied) {
    hold.users++;
    this.#hold = hold;
    this.#ownerDied = ownerDied;
  }

  /** @param {native.Lock | undefined} taken from a call that succeeded */
  static from(taken) {
    const handle = /** @type {native.Lock} */ (taken);

    return new Lock({ handle, users: 0, abandoned: false }, call('lockOwnerDied', handle));
  }

  /** @param {Lock} lock */
  static isHeld(lock) {
    return lock.#held;
  }

  /** @param {Lock} outer @param {boolean} ownerDied */
  static enterAgain(outer, ownerDied) {
    outer.check();
    return new Lock(outer.#hold, ownerDied);
  }

  get ownerDied() {
    return this.#ownerDied;
  }

  check() {
    if (!this.#held) throw releasedError();
    call('lockCheck', this.#hold.handle);
  }

  release() {
    const hold = this.#hold;

    if (!this.#held) return;
    this.#held = false;
    if (--hold.users === 0) call(hold.abandoned ? 'lockAbandon' : 'lockRelease', hold.handle);
  }

  abandon() {
    this.#hold.abandoned ||= this.#held;
    this.release();
  }

  [Symbol.dispose]() {
    this.release();
  }
}

function releasedError() {
  return systemError(errno.EBADF, 'Bad file descriptor (EBADF): the lock is closed');
}

/** @param {boolean | undefined} shared */
function lockFlags(shared) {
  return shared ? constants.LOCK_SHARED : 0;
}

module.exports = { Lock, lockFlags };
