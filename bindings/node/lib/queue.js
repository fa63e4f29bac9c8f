// The order in which one thread's tasks wait for a lock. Only the first in a queue polls. Without a
// queue, a task that releases and asks again would never let the loop turn to wake the others.
'use strict';

const { FOREVER } = require('./arguments.js');
const { call } = require('./call.js');
const { sleep, stepUntilDone } = require('./wait.js');

/** @import { Wait } from './native.js' */
/** @typedef {{ ahead?: Waiter, behind?: Waiter, wake?: () => void }} Waiter */

/**
 * The last waiter of each queue. The waiters are linked, because finding the first member of a Set
 * takes longer with each deletion.
 * @type {Map<string, Waiter>}
 */
const lastWaiters = new Map();

/** @param {string} id */
function join(id) {
  /** @type {Waiter} */
  const waiter = { ahead: lastWaiters.get(id) };

  if (waiter.ahead) waiter.ahead.behind = waiter;
  lastWaiters.set(id, waiter);
  return waiter;
}

/** @param {string} id @param {Waiter} waiter */
function leave(id, { ahead, behind }) {
  if (behind) behind.ahead = ahead;
  else if (ahead) lastWaiters.set(id, ahead);
  else lastWaiters.delete(id);
  if (ahead) ahead.behind = behind;
  else behind?.wake?.();
}

/**
 * Ends at the deadline even if others are ahead, so that the library reports the timeout.
 * @param {Waiter} waiter
 * @param {number} timeout
 * @param {AbortSignal | undefined} signal
 */
async function sleepUntilFirst(waiter, timeout, signal) {
  const deadline = performance.now() + timeout;
  let left = timeout;

  // A timer can fire early, and a waiter that stepped then would poll a descriptor of its own.
  while (waiter.ahead && left !== 0) {
    await sleep(-1, left, signal, waiter);
    if (left !== FOREVER) left = Math.max(0, Math.ceil(deadline - performance.now()));
  }
}

/**
 * Runs a wait for a lock or a turn behind those in the queue called `id`, and closes it.
 * @param {string} id
 * @param {Wait} wait
 * @param {number} timeout the wait's own
 * @param {AbortSignal | undefined} signal
 */
async function finishQueued(id, wait, timeout, signal) {
  const waiter = join(id);

  try {
    if (waiter.ahead && timeout !== 0) await sleepUntilFirst(waiter, timeout, signal);
    await stepUntilDone(wait, signal);
    return call('waitTakeLock', wait);
  } finally {
    leave(id, waiter);
    call('waitClose', wait);
  }
}

module.exports = { finishQueued };
