// The path policy. It never changes once made, so calls on the thread pool can share it.
'use strict';

const { constants } = require('./addon.js');
const check = require('./arguments.js');
const { call, runSync, runOnPool, step } = require('./call.js');
const { fileFor, requireDescriptors } = require('./descriptors.js');
const { Dir } = require('./dir.js');
const { openFlags } = require('./files.js');
const { DIR_OPTIONS, newOptions } = require('./options.js');

/** @import * as api from '../index.js' */
/** @import * as native from './native.js' */

const POLICY_OPTIONS = {
  allow: check.texts,
  allowAll: check.boolean,
  deny: check.texts,
  denyGlob: check.texts,
  readOnly: check.texts,
  readOnlyGlob: check.texts,
  base: check.text,
  reviewDisk: check.boolean,
  strict: check.boolean,
};
const RULES = /** @type {const} */ ([
  ['deny', 0],
  ['denyGlob', constants.RULE_GLOB],
  ['readOnly', constants.RULE_READ_ONLY],
  ['readOnlyGlob', constants.RULE_READ_ONLY | constants.RULE_GLOB],
]);
const DECIDE_OPTIONS = {
  write: check.boolean,
  onDisk: check.boolean,
  crossMounts: check.boolean,
  followSymlinks: check.boolean,
  followAllowed: check.boolean,
  portableNames: check.boolean,
};
const OPEN_OPTIONS = { ...DIR_OPTIONS, mode: check.mode };

/** @type {Map<number, 'empty' | 'nul' | 'escapes'>} */
const REJECTIONS = new Map([
  [constants.VERDICT_REJECT_EMPTY, 'empty'],
  [constants.VERDICT_REJECT_NUL, 'nul'],
  [constants.VERDICT_REJECT_ESCAPES, 'escapes'],
]);

/** @param {native.Arguments<'policyOpenFile'>} args */
function* openFile(...args) {
  const [, , flags] = args;

  requireDescriptors();
  return fileFor(yield* step('policyOpenFile', ...args), flags);
}

/** @implements {api.Policy} */
class Policy {
  #handle;

  /** @param {native.Policy} handle */
  constructor(handle) {
    this.#handle = handle;
  }

  /** @type {api.Policy['decide']} */
  decide(input, options) {
    const checked = options === undefined ? undefined : check.options(options, DECIDE_OPTIONS);

    if (!check.isWellFormed(check.string(input, 'input'))) {
      return { input, decision: 'reject', reason: 'encoding' };
    }

    const { verdict, path, root, rel } = this.#ask(input, checked);
    const reason = REJECTIONS.get(verdict);

    if (verdict === constants.VERDICT_ALLOW) return { input, decision: 'allow', path, root, rel };
    if (verdict === constants.VERDICT_READ_ONLY) {
      return { input, decision: 'deny', path, reason: 'read-only' };
    }
    return reason ? { input, decision: 'reject', reason } : { input, decision: 'deny', path };
  }

  /** @type {api.Policy['open']} */
  async open(path, flags, options) {
    return runOnPool(...this.#openFile(path, flags, options));
  }

  /** @type {api.Policy['openSync']} */
  openSync(path, flags, options) {
    return runSync(...this.#openFile(path, flags, options));
  }

  /** @type {api.Policy['openDir']} */
  async openDir(path, options) {
    const [steps, auditors] = this.#openDir(path, options);

    return new Dir(await runOnPool(steps, auditors), auditors[0]);
  }

  /** @type {api.Policy['openDirSync']} */
  openDirSync(path, options) {
    const [steps, auditors] = this.#openDir(path, options);

    return new Dir(runSync(steps, auditors), auditors[0]);
  }

  /** @param {string} input @param {api.DecideOptions | undefined} options checked already */
  #ask(input, options) {
    if (options === undefined) return call('policyDecide', this.#handle, input);

    const { write, onDisk, ...confinement } = options;
    // These say how to treat the disk, so they would otherwise be ignored.
    const asksDisk = onDisk || Object.values(confinement).some(Boolean);
    const flags = (write ? constants.CHECK_WRITE : 0) | (asksDisk ? constants.CHECK_DISK : 0);

    return call('policyCheck', this.#handle, input, flags, newOptions(confinement).handle);
  }

  /** @param {unknown} path @param {unknown} flags @param {unknown} options */
  #openFile(path, flags = 'r', options) {
    const checked = check.options(options, OPEN_OPTIONS);
    const { handle, auditor } = newOptions(checked);
    const target = check.path(path, 'path');
    const bits = openFlags(flags, 'flags');
    const steps = openFile(this.#handle, target, bits, checked.mode ?? 0, handle);

    return /** @type {const} */ ([steps, [auditor]]);
  }

  /** @param {unknown} path @param {unknown} options */
  #openDir(path, options) {
    const { handle, auditor } = newOptions(check.options(options, DIR_OPTIONS));
    const steps = step('policyOpenDir', this.#handle, check.path(path, 'path'), handle);

    return /** @type {const} */ ([steps, [auditor]]);
  }
}

/** @type {typeof api.createPolicy} */
function createPolicy(options) {
  const checked = check.options(options, POLICY_OPTIONS);
  const policy = call('policyNew');
  const review = checked.reviewDisk ? constants.REVIEW_DISK : 0;

  for (const root of checked.allow ?? []) call('policyAllow', policy, root);
  if (checked.allowAll) call('policyAllowAll', policy);
  for (const [name, flags] of RULES) {
    for (const rule of checked[name] ?? []) call('policyRestrict', policy, rule, flags);
  }
  if (checked.base !== undefined) call('policySetBase', policy, checked.base);
  call('policyReview', policy, review, newOptions(checked).handle);
  return new Policy(policy);
}

module.exports = { createPolicy };
