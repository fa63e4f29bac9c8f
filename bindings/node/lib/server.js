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
/** Nothing wakes a server when its root is removed, so it tries to accept this often. */
const CHECK_INTERVAL = 1000;
/** A burst of clients can cause these, and they pass. */
const SHORTAGES = ['EMFILE', 'ENFILE', 'ENOBUFS', 'ENOMEM'];
const NO_CLIENT = -1;
const TURNED_AWAY = -2;

/** @implements {api.Server} */
class Server extends EventEmitter {
  #handle;
  #allowHalfOpen;
  #open = true;
  #isDraining = false;
  #hasWarned = false;
  /** A watch does not keep the process alive, so this timer does that too. */
  #keepAlive = setInterval(() => this.#accept(), CHECK_INTERVAL);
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

  drain() {
    if (!this.#open || this.#isDraining) return;
    this.#isDraining = true;
    this.#stopWatching();
    this.#startWatching();
    call('serverDrain', this.#handle);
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

  /** A socket that is draining never has to be waited for. */
  #startWatching() {
    if (this.#isDraining) {
      const next = setImmediate(() => this.#accept());

      this.#stopWatching = () => clearImmediate(next);
      return;
    }
    this.#stopWatching = watch(call('serverFd', this.#handle), (error) =>
      error ? this.#fail(error) : this.#accept(),
    );
  }

  /** Watches again before it emits, so that a listener that throws does not stop the server. */
  #accept() {
    let socket;

    this.#stopWatching();
    try {
      const fd = this.#acceptOwnUser();

      if (fd >= 0) socket = socketFor(fd, this.#allowHalfOpen);
      if (fd === NO_CLIENT) this.#hasWarned = false;
      if (fd === NO_CLIENT && this.#isDraining) this.close();
      else this.#startWatching();
    } catch (error) {
      this.#fail(error);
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
      return TURNED_AWAY;
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    const known = error instanceof CubbyError ? error : undefined;

    if (known?.reason === 'stale') this.#closeUnreachable();
    if (this.#open) {
      const pause = setTimeout(() => this.#accept(), PAUSE_AFTER_ERROR).unref();

      this.#stopWatching = () => clearTimeout(pause);
    }
    if (known === undefined || !SHORTAGES.includes(known.code) || this.listenerCount('error') > 0) {
      this.emit('error', error);
    } else if (!this.#hasWarned) {
      this.#hasWarned = true;
      warn(known);
    }
  }

  #closeUnreachable() {
    try {
      this.close();
    } catch (error) {
      // The 'error' event is about to say the same.
      if (!(error instanceof CubbyError && error.reason === 'stale')) throw error;
    }
  }
}

module.exports = { Server };
