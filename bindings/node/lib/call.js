// Calls the addon, synchronously or on the thread pool, and acts on what the library reported.
'use strict';

const { addon } = require('./addon.js');
const { CubbyError, warn } = require('./errors.js');

/** @import { Arguments, Auditor, Name, Note, Outcome, Result, Steps } from './native.js' */
/** @typedef {readonly (Auditor | undefined)[]} Auditors */

/** @param {Outcome} outcome @param {Auditors} [auditors] */
function unpackOutcome(outcome, auditors) {
  if (outcome.length === 1) return outcome[0];

  const [value, ...notes] = outcome;
  const failure = notes.find((note) => note.role === 'error');

  for (const note of notes) {
    if (note.role === 'warning') warn(note);
  }
  for (const note of notes) {
    if (note.role === 'audit') callAuditor(note, auditors ?? []);
  }
  if (failure !== undefined) throw new CubbyError(failure);
  return value;
}

/** @param {Note} note @param {Auditors} auditors */
function callAuditor(note, auditors) {
  const audit = auditors.find((each) => each?.id === note.auditor)?.audit;

  audit?.(note.operation, new CubbyError(note));
}

/** @template {Name} N @param {N} name @param {Arguments<N>} args @returns {Result<N>} */
function call(name, ...args) {
  return /** @type {Result<N>} */ (unpackOutcome(addon.sync[name](...args)));
}

/** @template {Name} N @param {N} name @param {Arguments<N>} args @returns {Promise<Result<N>>} */
function callOnPool(name, ...args) {
  return runOnPool(step(name, ...args));
}

/** @template {Name} N @param {N} name @param {Arguments<N>} args @returns {Steps<Result<N>>} */
function* step(name, ...args) {
  return /** @type {Result<N>} */ (yield [name, args]);
}

/** @template T @param {Steps<T>} steps @param {Auditors} [auditors] @returns {T} */
function runSync(steps, auditors) {
  let next = steps.next();

  while (!next.done) {
    const [name, args] = next.value;
    let value;

    try {
      value = unpackOutcome(addon.sync[name](...args), auditors);
    } catch (error) {
      next = steps.throw(error);
      continue;
    }
    next = steps.next(value);
  }
  return next.value;
}

/** @param {Name} name @param {unknown[]} args @returns {Promise<Outcome>} */
function onPool(name, args) {
  return new Promise((resolve, reject) => {
    addon.onPool[name].apply((end) => (Array.isArray(end) ? resolve(end) : reject(end)), args);
  });
}

/** @template T @param {Steps<T>} steps @param {Auditors} [auditors] @returns {Promise<T>} */
async function runOnPool(steps, auditors) {
  let next = steps.next();

  while (!next.done) {
    const [name, args] = next.value;
    let value;

    try {
      value = unpackOutcome(await onPool(name, args), auditors);
    } catch (error) {
      next = steps.throw(error);
      continue;
    }
    next = steps.next(value);
  }
  return next.value;
}

module.exports = { call, callOnPool, step, runSync, runOnPool };
