// A listening socket. The library accepts each client, since net.Server cannot check a peer's uid.
'use strict';

const { EventEmitter } = require('node:events');

const { call } = require('./call.js');
const { socketFor } = require('./descriptors.js');
const { CubbyError, warn } = require('./errors.js');
const { watch } = require('./watch.js');

/** @import * as api from '../index.js' */
/** @import * as native from './native.js' */

/** Milliseconds before the next accept. After EMFILE the client still waits, so we would spin. */
const PAUSE_AFTER_ERROR = 100;
const DAY = 24 * 3600 * 1000;

/** @implements {api.Server} */
class Server extends EventEmitter {
  #handle;
  #allowHalfOpen;
  #open = true;
  /** A watch does not keep the process alive, so this timer does. */
  #keepAlive = setInterval(() => {}, DAY);
  #stopWatching = () => {};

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
    clearInterval(this.#keepAlive);
    process.nextTick(() => this.emit('close'));
    call('serverClose', this.#handle);
  }

  ref() {
    this.#keepAlive.ref();
    return this;
  }

  unref() {
    this.#keepAlive.unref();
    return this;
  }

  [Symbol.dispose]() {
    this.close();
  }

  #startWatching() {
    this.#stopWatching = watch(call('serverFd', this.#handle), (error) =>
      error ? this.#pauseAfter(error) : this.#accept(),
    );
  }

  /** Watches again before it emits, so that a listener that throws does not stop the server. */
  #accept() {
    let socket;

    try {
      const fd = this.#acceptOwnUser();

      if (fd >= 0) socket = socketFor(fd, this.#allowHalfOpen);
      this.#startWatching();
    } catch (error) {
      this.#pauseAfter(error);
    }
    if (socket !== undefined) this.emit('connection', socket);
  }

  #acceptOwnUser() {
    try {
      return call('serverAccept', this.#handle);
    } catch (error) {
      if (!(error instanceof CubbyError && error.reason === 'peer')) throw error;
      // Warn instead of emitting 'error', which if unhandled lets another user end the process.
      warn(error);
      return -1;
    }
  }

  /** @param {unknown} error */
  #pauseAfter(error) {
    const pause = setTimeout(() => this.#accept(), PAUSE_AFTER_ERROR).unref();

    this.#stopWatching = () => clearTimeout(pause);
    this.emit('error', error);
  }
}

module.exports = { Server };
