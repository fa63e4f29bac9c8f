// Drives the library's waits from the event loop, with a polled descriptor and a timer.
'use strict';

const { onAbort, throwIfAborted } = require('./abort.js');
const { FOREVER } = require('./arguments.js');
const { call } = require('./call.js');
const { watch } = require('./watch.js');

/** @import { Wait } from './native.js' */

const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * Sleeps until `fd` is ready, `delay` has passed, the waiter is woken or the signal aborts.
 * The timer keeps the process alive. It is also all that tells of a death on macOS.
 * @param {number} fd
 * @param {number} delay
 * @param {AbortSignal | undefined} signal
 * @param {{ wake?: () => void }} [waiter]
 */
async function sleep(fd, delay, signal, waiter = {}) {
  throwIfAborted(signal);

  /** @type {(error?: Error) => void} */
  let settle = () => {};
  const woken = new Promise((resolve, reject) => {
    settle = (error) => (error ? reject(error) : resolve(undefined));
  });
  const wake = () => settle();
  const stopListening = onAbort(signal, wake);
  const timer = delay === FOREVER ? undefined : setTimeout(wake, Math.min(delay, LONGEST_TIMER));
  let stopWatching;

  try {
    waiter.wake = wake;
    if (fd >= 0) stopWatching = watch(fd, settle);
    await woken;
  } finally {
    stopWatching?.();
    clearTimeout(timer);
    stopListening();
  }
  throwIfAborted(signal);
}

/** @param {Wait} wait @param {AbortSignal | undefined} signal */
async function stepUntilDone(wait, signal) {
  while (!call('waitStep', wait))
    await sleep(call('waitFd', wait), call('waitDelay', wait), signal);
}

/**
 * Runs the wait to its end, takes its result and closes it.
 * @template T
 * @param {Wait} wait
 * @param {AbortSignal | undefined} signal
 * @param {() => T} take
 */
async function finishWait(wait, signal, take) {
  try {
    await stepUntilDone(wait, signal);
    return take();
  } finally {
    call('waitClose', wait);
  }
}

module.exports = { finishWait, sleep, stepUntilDone };
