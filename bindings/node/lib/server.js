// A listening socket. The library accepts each client, since net.Server cannot check a peer's uid.
'use strict';

const { EventEmitter } = require('node:events');

const { addon } = require('./addon.js');
const { call } = require('./call.js');
const { CubbyError, warn } = require('./errors.js');

/** @import * as api from '../index.js' */
/** @import * as native from './native.js' */

/** Milliseconds before the next accept. After EMFILE the client still waits, so we would spin. */
const PAUSE_AFTER_ERROR = 100;

/** @param {number} fd @param {boolean | undefined} allowHalfOpen */
function socketFor(fd, allowHalfOpen = false) {
  // Load node:net on demand, so that programs that only lock start faster.
  const { Socket } = require('node:net');

  return new Socket({ fd, readable: true, writable: true, allowHalfOpen });
}

/** @implements {api.Server} */
class Server extends EventEmitter {
  #handle;
  #allowHalfOpen;
  #open = true;
  #keepsAlive = true;
  /** @type {native.Watch | undefined} */
  #watch;
  /** @type {NodeJS.Timeout | undefined} */
  #pause;

  /** @param {native.Server} handle @param {boolean | undefined} allowHalfOpen */
  constructor(handle, allowHalfOpen) {
    super();
    this.#handle = handle;
    this.#allowHalfOpen = allowHalfOpen;
    try {
      this.#startWatching();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close() {
    if (!this.#open) return;
    this.#open = false;
    this.#stopWatching();
    process.nextTick(() => this.emit('close'));
    call('serverClose', this.#handle);
  }

  ref() {
    this.#keepsAlive = true;
    this.#startWatching();
    return this;
  }

  unref() {
    this.#keepsAlive = false;
    this.#startWatching();
    return this;
  }

  [Symbol.dispose]() {
    this.close();
  }

  #startWatching() {
    this.#stopWatching();
    if (!this.#open) return;
    this.#watch = addon.watch(
      call('serverFd', this.#handle),
      () => this.#accept(),
      this.#keepsAlive,
    );
  }

  #stopWatching() {
    clearTimeout(this.#pause);
    if (this.#watch !== undefined) call('close', this.#watch);
    this.#watch = undefined;
  }

  #accept() {
    let fd = -1;

    try {
      fd = call('serverAccept', this.#handle);
    } catch (error) {
      this.#acceptFailed(error);
    }
    if (fd >= 0) this.emit('connection', socketFor(fd, this.#allowHalfOpen));
  }

  /** @param {unknown} error */
  #acceptFailed(error) {
    // Warn instead of emitting 'error', which if unhandled would let another user end the process.
    if (error instanceof CubbyError && error.reason === 'peer') {
      warn(error);
      return;
    }
    this.#stopWatching();
    this.#pause = setTimeout(() => this.#startWatching(), PAUSE_AFTER_ERROR);
    if (!this.#keepsAlive) this.#pause.unref();
    this.emit('error', error);
  }
}

module.exports = { Server, socketFor };
