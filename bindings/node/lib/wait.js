// Drives the library's waits from the event loop, with a polled descriptor and a timer.
'use strict';

const { onAbort, throwIfAborted } = require('./abort.js');
const { FOREVER } = require('./arguments.js');
const { call } = require('./call.js');
const { watch } = require('./watch.js');

/** @import { Wait } from './native.js' */
/** @typedef {{ wake?: () => void }} Waiter */

const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * This thread's waiters for each lock, in order of arrival. Only the first one polls. Without a
 * queue, a task that releases and asks again would never let the loop turn to wake the others.
 * @type {Map<string, Set<Waiter>>}
 */
const queues = new Map();

/**
 * Sleeps until `fd` is ready, `delay` has passed, the waiter is woken or the signal aborts.
 * The timer keeps the process alive. It is also all that tells of a death on macOS.
 * @param {number} fd
 * @param {number} delay
 * @param {AbortSignal | undefined} signal
 * @param {Waiter} [waiter]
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

/** @param {Set<Waiter>} queue */
function firstOf(queue) {
  return queue.values().next().value;
}

/**
 * Like finishWait, for a lock or a turn, behind the waiters already in the queue called `id`.
 * @param {string} id
 * @param {Wait} wait
 * @param {number} timeout the wait's own
 * @param {AbortSignal | undefined} signal
 */
async function finishQueued(id, wait, timeout, signal) {
  const queue = queues.get(id) ?? new Set();
  const waiter = {};

  queues.set(id, queue.add(waiter));
  try {
    // At its deadline a waiter steps even if it is not first, so the library reports the timeout.
    if (queue.size > 1 && timeout !== 0) await sleep(-1, timeout, signal, waiter);
    await stepUntilDone(wait, signal);
    return call('waitTakeLock', wait);
  } finally {
    const wasFirst = firstOf(queue) === waiter;

    queue.delete(waiter);
    if (queue.size === 0) queues.delete(id);
    if (wasFirst) firstOf(queue)?.wake?.();
    call('waitClose', wait);
  }
}

module.exports = { finishWait, finishQueued };
