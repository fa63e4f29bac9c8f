// Runs work under a lock. A re-entrant lock belongs to that work, and to all that the work starts.
'use strict';

const { errno } = require('node:os').constants;

const { throwIfAborted } = require('./abort.js');
const { CubbyError, thenCleanUp } = require('./errors.js');
const { Lock } = require('./lock.js');

/** @import { AsyncLocalStorage } from 'node:async_hooks' */
/** @typedef {'exclusive' | 'shared' | number} Mode a number is that of the slots */
/** @typedef {{ id: string | undefined, mode: Mode, lock: Lock }} Scope */

/**
 * @typedef {object} Request
 * @property {string} path
 * @property {() => string | undefined} identify gives what all requests for one lock share
 * @property {() => Promise<Lock>} acquire
 * @property {boolean} [shared]
 * @property {number} [slots]
 * @property {boolean} [reentrant]
 * @property {AbortSignal} [signal]
 */

/** @type {AsyncLocalStorage<Scope[]> | undefined} */
let storage;

/** It is made at the first use, because following contexts slows every promise in the thread. */
function scopeStorage() {
  return (storage ??= new (require('node:async_hooks').AsyncLocalStorage)());
}

/** @param {Request} request @returns {Mode} */
function modeOf({ shared, slots }) {
  return slots ?? (shared ? 'shared' : 'exclusive');
}

/** @param {Scope} outer @param {Request} request */
function enterAgain(outer, request) {
  const { path, signal } = request;

  throwIfAborted(signal);
  if (outer.mode === 'exclusive' || outer.mode === modeOf(request)) {
    // Every reader is told of a death. A writer is told once, so that its repair can enter again.
    return Lock.enterAgain(outer.lock, outer.mode === 'shared' && outer.lock.ownerDied);
  }

  const message =
    `cubby: ${JSON.stringify(path)}: Resource deadlock avoided (EDEADLK): the enclosing work has ` +
    'only a share of the lock, which it can enter again only with the same shared and slots';

  throw new CubbyError({ errno: errno.EDEADLK, reason: 'nested', path, message, exitStatus: -1 });
}

/** @template T @param {Request} request @param {(lock: Lock) => T} work */
async function withReentrantLock(request, work) {
  // A timer that some work started can outlive it, and must then wait like anyone else.
  const enclosing = (scopeStorage().getStore() ?? []).filter(({ lock }) => Lock.isHeld(lock));
  const id = enclosing.length > 0 ? request.identify() : undefined;
  const outer = id === undefined ? undefined : enclosing.find((each) => each.id === id);
  const lock = outer ? enterAgain(outer, request) : await request.acquire();
  const scope = { ...(outer ?? { id: request.identify(), mode: modeOf(request) }), lock };

  return await thenCleanUp(
    () => scopeStorage().run([...enclosing, scope], work, lock),
    () => lock.release(),
  );
}

/** @template T @param {Request} request @param {(lock: Lock) => T} work */
async function withLock(request, work) {
  if (request.reentrant) return await withReentrantLock(request, work);

  const lock = await request.acquire();

  return await thenCleanUp(
    () => work(lock),
    () => lock.release(),
  );
}

module.exports = { withLock };
