// AbortSignal, as Node's own functions treat it.
'use strict';

/** Each signal gets one listener for all its waits, because Node reports many as a leak. */
const abortCallbacks = /** @type {WeakMap<AbortSignal, Set<() => void>>} */ (new WeakMap());

/** @param {AbortSignal | undefined} signal */
function throwIfAborted(signal) {
  if (!signal?.aborted) return;

  const error = new Error('The operation was aborted', { cause: signal.reason });

  throw Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' });
}

/**
 * @param {AbortSignal | undefined} signal
 * @param {() => void} callback
 * @returns {() => void} stops listening
 */
function onAbort(signal, callback) {
  if (signal === undefined) return () => {};

  const callbacks = abortCallbacks.get(signal) ?? new Set();

  if (!abortCallbacks.has(signal)) {
    abortCallbacks.set(signal, callbacks);
    signal.addEventListener('abort', () => callbacks.forEach((each) => each()), { once: true });
  }
  callbacks.add(callback);
  return () => callbacks.delete(callback);
}

module.exports = { throwIfAborted, onAbort };
