// A scratch directory in the root.
'use strict';

const { call, callOnPool } = require('./call.js');

/** @import * as api from '../index.js' */
/** @import * as native from './native.js' */

/** @implements {api.Scratch} */
class Scratch {
  #handle;
  #path;
  /** @type {Promise<void> | undefined} */
  #removal;

  /** @param {native.Scratch} handle */
  constructor(handle) {
    this.#handle = handle;
    this.#path = call('scratchPath', handle);
  }

  get path() {
    return this.#path;
  }

  close() {
    this.#removal ??= callOnPool('scratchClose', this.#handle);
    return this.#removal;
  }

  closeSync() {
    if (this.#removal !== undefined) return;
    this.#removal = Promise.resolve();
    call('scratchClose', this.#handle);
  }

  [Symbol.dispose]() {
    this.closeSync();
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

module.exports = { Scratch };
