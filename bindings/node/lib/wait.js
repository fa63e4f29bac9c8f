// Drives the library's waits from the event loop, with a polled descriptor and a timer.
'use strict';

const { onAbort, throwIfAborted } = require('./abort.js');
const { addon } = require('./addon.js');
const { FOR_EVER } = require('./arguments.js');
const { call } = require('./call.js');

/** @import { Wait } from './native.js' */
/** @typedef {{ wake?: () => void }} Waiter */

const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * This thread's waiters for each lock, in order of arrival. Only the first one polls. Without a
 * line, a task that releases and asks again would never let the loop turn to wake the others.
 * @type {Map<string, Set<Waiter>>}
 */
const lines = new Map();

/**
 * Sleeps until `fd` is ready, `delay` has passed, the waiter is woken or the signal aborts.
 * @param {number} fd
 * @param {number} delay
 * @param {AbortSignal | undefined} signal
 * @param {Waiter} [waiter]
 */
async function sleep(fd, delay, signal, waiter = {}) {
  throwIfAborted(signal);

  let wake = () => {};
  const woken = new Promise((resolve) => (wake = () => resolve(undefined)));
  const stopListening = onAbort(signal, wake);
  const timer = delay === FOR_EVER ? undefined : setTimeout(wake, Math.min(delay, LONGEST_TIMER));
  let watch;

  try {
    waiter.wake = wake;
    if (fd >= 0) watch = addon.watch(fd, wake, true);
    await woken;
  } finally {
    if (watch !== undefined) call('close', watch);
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
 * Sees the wait through, takes its result and closes it.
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

/** @param {Set<Waiter>} line */
function firstOf(line) {
  return line.values().next().value;
}

/**
 * The same for a lock or a turn, after those already in the line called `id`.
 * @param {string} id
 * @param {Wait} wait
 * @param {number} timeout the wait's own
 * @param {AbortSignal | undefined} signal
 */
async function finishInLine(id, wait, timeout, signal) {
  const line = lines.get(id) ?? new Set();
  const waiter = {};

  lines.set(id, line.add(waiter));
  try {
    // At the deadline it steps out of turn, so that the library gives the answer.
    if (line.size > 1 && timeout !== 0) await sleep(-1, timeout, signal, waiter);
    await stepUntilDone(wait, signal);
    return call('waitTakeLock', wait);
  } finally {
    const wasFirst = firstOf(line) === waiter;

    line.delete(waiter);
    if (line.size === 0) lines.delete(id);
    if (wasFirst) firstOf(line)?.wake?.();
    call('waitClose', wait);
  }
}

module.exports = { finishWait, finishInLine };
