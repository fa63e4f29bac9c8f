// Feeds data or a stream to one of the library's atomic writers, on the thread pool.
'use strict';

const { types } = require('node:util');

const { onAbort, throwIfAborted } = require('./abort.js');
const check = require('./arguments.js');
const { call, runOnPool, step } = require('./call.js');

/** @import { Auditor, Steps, Writer } from './native.js' */

/** The addon copies each piece while the loop waits, so pieces are kept small. */
const LARGEST_PIECE = 1 << 20;

/** @param {unknown} source @returns {Iterable<unknown> | AsyncIterable<unknown>} */
function chunksOf(source) {
  if (typeof source === 'string' || types.isUint8Array(source)) return [source];

  const isObject = typeof source === 'object' && source !== null && !ArrayBuffer.isView(source);

  if (isObject && (Symbol.iterator in source || Symbol.asyncIterator in source)) {
    return /** @type {Iterable<unknown>} */ (source);
  }
  throw check.wrongType('data', 'a string, a Uint8Array or an iterable of them', source);
}

/** @param {Writer} writer @param {unknown} chunk @param {AbortSignal | undefined} signal */
function* write(writer, chunk, signal) {
  const data = check.data(chunk, 'each piece of data');
  const { buffer, byteOffset, byteLength } = typeof data === 'string' ? Buffer.from(data) : data;

  // Use the constructor, which throws if the buffer was transferred; subarray() could be empty.
  for (let at = 0; at < byteLength; at += LARGEST_PIECE) {
    const piece = new Uint8Array(buffer, byteOffset + at, Math.min(LARGEST_PIECE, byteLength - at));

    throwIfAborted(signal);
    yield* step('writerWrite', writer, piece);
  }
}

/**
 * Settles as `promise` does, or rejects on abort, for a source that has stalled.
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<T>}
 */
async function unlessAborted(promise, signal) {
  let stopListening = () => {};
  const aborted = new Promise((resolve) => (stopListening = onAbort(signal, () => resolve(null))));

  await Promise.race([promise, aborted]).finally(stopListening);
  throwIfAborted(signal);
  return promise;
}

/**
 * The file appears only if all of `source` was written.
 * @param {Steps<Writer>} opening
 * @param {unknown} source
 * @param {AbortSignal | undefined} signal
 * @param {Auditor} [auditor]
 */
async function writeAtomically(opening, source, signal, auditor) {
  const chunks = chunksOf(source);
  /** @type {Writer | undefined} */
  let writer;

  throwIfAborted(signal);

  // Read while the writer opens: a stream that failed with no listener would end the process.
  const opened = runOnPool(opening, [auditor]).then((handle) => (writer = handle));
  const feed = async () => {
    for await (const chunk of chunks)
      await runOnPool(write(await opened, chunk, signal), [auditor]);
  };

  try {
    await unlessAborted(Promise.all([opened, feed()]), signal);
  } catch (error) {
    await opened.catch(() => {});
    if (writer !== undefined) call('close', writer);
    throw error;
  }
  await runOnPool(step('writerCommit', await opened), [auditor]);
}

module.exports = { writeAtomically };
