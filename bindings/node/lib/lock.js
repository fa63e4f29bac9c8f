// A held lock. The addon keeps its handle from the garbage collector.
'use strict';

const { call } = require('./call.js');

/** @import * as api from '../index.js' */
/** @import * as native from './native.js' */

/** @implements {api.Lock} */
class Lock {
  #handle;
  #ownerDied;
  #held = true;

  /** @param {native.Lock} handle */
  constructor(handle) {
    this.#handle = handle;
    this.#ownerDied = call('lockOwnerDied', handle);
  }

  get ownerDied() {
    return this.#ownerDied;
  }

  check() {
    call('lockCheck', this.#handle);
  }

  release() {
    this.#end('lockRelease');
  }

  abandon() {
    this.#end('lockAbandon');
  }

  [Symbol.dispose]() {
    this.release();
  }

  /** @param {'lockRelease' | 'lockAbandon'} how */
  #end(how) {
    if (!this.#held) return;
    this.#held = false;
    call(how, this.#handle);
  }
}

module.exports = { Lock };
