// Checks what callers pass, and throws Node's usual errors. The library decides which names
// and paths are valid.
'use strict';

const { inspect, types } = require('node:util');

/** @template T @typedef {(value: unknown, name: string) => T} Check */

/**
 * @param {ErrorConstructor} Kind
 * @param {string} code
 * @returns {(name: string, expected: string, value: unknown) => Error}
 */
function errorFactory(Kind, code) {
  return (name, expected, value) => {
    const shown = inspect(value, { depth: 0, maxStringLength: 60, breakLength: Infinity });

    return Object.assign(new Kind(`cubby: ${name} must be ${expected}, not ${shown}`), { code });
  };
}

const wrongType = errorFactory(TypeError, 'ERR_INVALID_ARG_TYPE');
const wrongValue = errorFactory(TypeError, 'ERR_INVALID_ARG_VALUE');
const outOfRange = errorFactory(RangeError, 'ERR_OUT_OF_RANGE');

/**
 * UTF-8 has no lone surrogates, and replacing them would make two names into one.
 * @param {string} value
 */
function isWellFormed(value) {
  return !/\p{Surrogate}/u.test(value);
}

/** @type {Check<string>} */
function string(value, name) {
  if (typeof value !== 'string') throw wrongType(name, 'a string', value);
  return value;
}

/** A string that C can hold. @type {Check<string>} */
function text(value, name) {
  const checked = string(value, name);

  if (checked.includes('\0')) throw wrongValue(name, 'free of NUL', value);
  if (!isWellFormed(checked)) throw wrongValue(name, 'well-formed Unicode', value);
  return checked;
}

/** @type {Check<string[]>} */
function texts(value, name) {
  if (!Array.isArray(value)) throw wrongType(name, 'an array of strings', value);
  return Array.from(value, (each, index) => text(each, `${name}[${index}]`));
}

/** Gives NAME=VALUE for each property that is not undefined. @type {Check<string[]>} */
function variables(value, name) {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw wrongType(name, 'an object', value);
  }
  return Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .map(([key, each]) => {
      if (key.includes('=')) throw wrongValue(`a name in ${name}`, "free of '='", key);
      return `${text(key, `a name in ${name}`)}=${text(each, `${name}.${key}`)}`;
    });
}

/** A buffer that was transferred looks empty, but cannot be viewed. @param {Uint8Array} view */
function isDetached(view) {
  try {
    new Uint8Array(view.buffer, 0, 0);
    return false;
  } catch {
    return true;
  }
}

/** @type {Check<string | Uint8Array>} */
function data(value, name) {
  if (typeof value === 'string') return value;
  if (!types.isUint8Array(value)) throw wrongType(name, 'a string or a Uint8Array', value);
  if (value.length === 0 && isDetached(value)) {
    throw wrongValue(name, 'in a buffer that has not been transferred', value);
  }
  return value;
}

/** @type {Check<string | Uint8Array>} */
function path(value, name) {
  const checked = data(value, name);

  if (typeof checked === 'string') return text(checked, name);
  if (checked.includes(0)) throw wrongValue(name, 'free of NUL', value);
  return checked;
}

/** @type {Check<boolean>} */
function boolean(value, name) {
  if (typeof value !== 'boolean') throw wrongType(name, 'a boolean', value);
  return value;
}

/** @type {Check<(...args: unknown[]) => unknown>} */
function callback(value, name) {
  if (typeof value !== 'function') throw wrongType(name, 'a function', value);
  return /** @type {() => unknown} */ (value);
}

/** @type {Check<AbortSignal>} */
function signal(value, name) {
  if (typeof value !== 'object' || value === null || !('aborted' in value)) {
    throw wrongType(name, 'an AbortSignal', value);
  }
  return /** @type {AbortSignal} */ (value);
}

/** @param {number} least @param {number} most @returns {Check<number>} */
function integer(least, most) {
  return (value, name) => {
    if (typeof value !== 'number') throw wrongType(name, 'a number', value);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw outOfRange(name, `an integer from ${least} to ${most}`, value);
  };
}

const count = integer(0, Number.MAX_SAFE_INTEGER);

/** A bound, which may be Infinity. @type {Check<number>} */
function limit(value, name) {
  return value === Infinity ? Number.MAX_SAFE_INTEGER : count(value, name);
}

const FOREVER = -1;

/** Gives the library's timeout_ms. @type {Check<number>} */
function timeout(value, name) {
  if (typeof value !== 'number') throw wrongType(name, 'a number of milliseconds', value);
  if (!(value >= 0)) throw outOfRange(name, '0 or more', value);
  return value > Number.MAX_SAFE_INTEGER ? FOREVER : Math.ceil(value);
}

/**
 * Makes a check that accepts a key of the table, and returns its value.
 * @template T
 * @param {Record<string, T>} table
 * @returns {Check<T>}
 */
function oneOf(table) {
  return (value, name) => {
    if (typeof value === 'string' && Object.hasOwn(table, value)) {
      return /** @type {T} */ (table[value]);
    }
    throw wrongValue(name, `one of ${Object.keys(table).join(', ')}`, value);
  };
}

/**
 * An unknown option is refused: a misspelt `timeout` would otherwise wait for ever.
 * @template {Record<string, Check<unknown>>} Checks
 * @param {unknown} given
 * @param {Checks} checks
 * @returns {{ [Name in keyof Checks]?: ReturnType<Checks[Name]> }}
 */
function options(given, checks) {
  /** @type {Record<string, unknown>} */
  const checked = {};

  if (given === undefined) return {};
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    throw wrongType('options', 'an object', given);
  }
  for (const name in given) {
    const value = /** @type {Record<string, unknown>} */ (given)[name];
    const check = Object.hasOwn(checks, name) ? checks[name] : undefined;

    if (value === undefined) continue;
    if (!check) throw wrongValue('an option', `one of ${Object.keys(checks).join(', ')}`, name);
    checked[name] = check(value, `options.${name}`);
  }
  return /** @type {{}} */ (checked);
}

module.exports = {
  FOREVER,
  boolean,
  callback,
  data,
  descriptor: integer(0, 2 ** 31 - 1),
  integer,
  isWellFormed,
  limit,
  // Refuse 0: the library reads it as the default mode, which is not what the caller asked for.
  mode: integer(1, 0o7777),
  oneOf,
  options,
  path,
  signal,
  string,
  text,
  texts,
  timeout,
  variables,
  wrongType,
  wrongValue,
};
