// The coordination root, and what is done in it.
'use strict';

const { sep } = require('node:path');

const { throwIfAborted } = require('./abort.js');
const { constants } = require('./addon.js');
const check = require('./arguments.js');
const { call, callOnPool, runOnPool, runSync, step } = require('./call.js');
const { fileFor, requireDescriptors, requireSockets, socketFor } = require('./descriptors.js');
const { exportEnvironment } = require('./environment.js');
const { thenCleanUp } = require('./errors.js');
const { Lock, lockFlags } = require('./lock.js');
const { newOptions, serverOptions } = require('./options.js');
const { finishQueued } = require('./queue.js');
const { checkedReport, report } = require('./report.js');
const { Scratch } = require('./scratch.js');
const { Server } = require('./server.js');
const { finishWait } = require('./wait.js');
const { withLock } = require('./with-lock.js');
const { writeAtomically } = require('./writer.js');

/** @import * as api from '../index.js' */
/** @import * as native from './native.js' */

const { FOREVER } = check;

const ROOT_OPTIONS = {
  scope: check.oneOf({
    auto: constants.SCOPE_AUTO,
    boot: constants.SCOPE_BOOT,
    persistent: constants.SCOPE_PERSISTENT,
  }),
  parent: check.text,
  strict: check.boolean,
};
const NAME_OPTIONS = { key: check.text };
const SPILL_OPTIONS = { ...NAME_OPTIONS, signal: check.signal };
const WAIT_OPTIONS = { ...NAME_OPTIONS, timeout: check.timeout, signal: check.signal };
const TRY_OPTIONS = {
  ...NAME_OPTIONS,
  shared: check.boolean,
  slots: check.integer(1, constants.SLOTS_MAX),
};
const SYNC_LOCK_OPTIONS = { ...TRY_OPTIONS, timeout: check.timeout };
const LOCK_OPTIONS = { ...TRY_OPTIONS, ...WAIT_OPTIONS };
const WITH_LOCK_OPTIONS = { ...LOCK_OPTIONS, reentrant: check.boolean };
const LISTEN_OPTIONS = { ...NAME_OPTIONS, allowHalfOpen: check.boolean };
const CONNECT_OPTIONS = { ...LISTEN_OPTIONS, ...WAIT_OPTIONS };
const ENSURE_OPTIONS = {
  ...CONNECT_OPTIONS,
  activate: check.boolean,
  serverVersion: check.text,
  cwd: check.text,
  env: check.variables,
  clearEnv: check.boolean,
};
const STOP_OPTIONS = { ...WAIT_OPTIONS, grace: check.timeout };
const CLEAN_OPTIONS = { dryRun: check.boolean, force: check.boolean };

/** @param {unknown} name @param {string | undefined} key */
function keyed(name, key) {
  const checked = check.text(name, 'name');

  return key === undefined ? checked : call('nameWithKey', checked, key);
}

/** @param {unknown} name @param {unknown} options */
function named(name, options) {
  return keyed(name, check.options(options, NAME_OPTIONS).key);
}

/** @param {api.LockOptions} options @returns {[flags: number, slots: number]} */
function lockMode({ shared, slots = 0 }) {
  if (shared && slots > 0) throw check.wrongValue('options.shared', 'false with slots', shared);
  return [lockFlags(shared), slots];
}

/** @param {unknown} app @param {unknown} options @returns {[string, native.Options]} */
function rootArguments(app, options) {
  const { handle } = newOptions(check.options(options, ROOT_OPTIONS));

  exportEnvironment();
  return [check.text(app, 'app'), handle];
}

/** @param {native.Root} root @param {unknown} options */
function* clean(root, options) {
  const { dryRun, force } = check.options(options, CLEAN_OPTIONS);
  const flags = (dryRun ? constants.CLEAN_DRY_RUN : 0) | (force ? constants.CLEAN_FORCE : 0);

  return yield* checkedReport(step('rootClean', root, flags));
}

/**
 * @param {native.Wait} wait
 * @param {AbortSignal | undefined} signal
 * @param {boolean | undefined} allowHalfOpen
 */
function finishConnecting(wait, signal, allowHalfOpen) {
  return finishWait(wait, signal, () => socketFor(call('waitTakeConnection', wait), allowHalfOpen));
}

/** @implements {api.Root} */
class Root {
  #handle;
  #path;

  /** @param {native.Root} handle */
  constructor(handle) {
    this.#handle = handle;
    this.#path = call('rootPath', handle);
  }

  get path() {
    return this.#path;
  }

  /** @type {api.Root['withLock']} */
  async withLock(name, work, options) {
    check.callback(work, 'work');

    const checked = check.options(options, WITH_LOCK_OPTIONS);
    const entry = keyed(name, checked.key);
    const mode = lockMode(checked);
    const path = `${this.#path}${sep}${entry}.lock`;
    const acquire = () => this.#acquire(entry, mode, checked);

    return await withLock({ ...checked, path, identify: () => path, acquire }, work);
  }

  /** @type {api.Root['lock']} */
  async lock(name, options) {
    const checked = check.options(options, LOCK_OPTIONS);

    return await this.#acquire(keyed(name, checked.key), lockMode(checked), checked);
  }

  /** @param {string} entry @param {[number, number]} mode @param {api.WaitOptions} options */
  async #acquire(entry, [flags, slots], { signal, timeout = FOREVER }) {
    throwIfAborted(signal);

    const wait = call('waitForLock', this.#handle, entry, flags, slots, timeout);
    // Callers that disagree about slots queue apart, so that the library refuses them at once.
    const queue = `${this.#path}/${entry}.lock/${slots}`;

    return Lock.from(await finishQueued(queue, wait, timeout, signal));
  }

  /** @type {api.Root['tryLock']} */
  tryLock(name, options) {
    const checked = check.options(options, TRY_OPTIONS);
    const handle = call('lockTry', this.#handle, keyed(name, checked.key), ...lockMode(checked));

    return handle === undefined ? null : Lock.from(handle);
  }

  /** @type {api.Root['lockSync']} */
  lockSync(name, options) {
    const checked = check.options(options, SYNC_LOCK_OPTIONS);
    const { key, timeout = FOREVER } = checked;

    return Lock.from(
      call('lockAcquire', this.#handle, keyed(name, key), ...lockMode(checked), timeout),
    );
  }

  /** @type {api.Root['setFlag']} */
  setFlag(name, options) {
    return call('flagSet', this.#handle, named(name, options));
  }

  /** @type {api.Root['testFlag']} */
  testFlag(name, options) {
    return call('flagTest', this.#handle, named(name, options));
  }

  /** @type {api.Root['clearFlag']} */
  clearFlag(name, options) {
    call('flagClear', this.#handle, named(name, options));
  }

  /** @type {api.Root['waitForFlag']} */
  async waitForFlag(name, options) {
    const { key, signal, timeout = FOREVER } = check.options(options, WAIT_OPTIONS);

    throwIfAborted(signal);
    await finishWait(
      call('waitForFlag', this.#handle, keyed(name, key), timeout),
      signal,
      () => {},
    );
  }

  /** @type {api.Root['once']} */
  async once(name, work, options) {
    const { key, signal, timeout = FOREVER } = check.options(options, WAIT_OPTIONS);
    const entry = keyed(name, key);

    check.callback(work, 'work');
    throwIfAborted(signal);

    const wait = call('waitForOnce', this.#handle, entry, timeout);
    const turn = await finishQueued(`${this.#path}/${entry}.once`, wait, timeout, signal);

    if (turn === undefined) return false;

    const ownerDied = call('lockOwnerDied', turn);
    let succeeded = false;

    await thenCleanUp(
      async () => {
        await work({ ownerDied, check: () => call('lockCheck', turn) });
        succeeded = true;
      },
      () => (succeeded ? callOnPool('onceCommit', turn) : call('lockRelease', turn)),
    );
    return true;
  }

  /** @type {api.Root['resetOnce']} */
  async resetOnce(name, options) {
    const { key, signal, timeout = FOREVER } = check.options(options, WAIT_OPTIONS);
    const entry = keyed(name, key);

    throwIfAborted(signal);

    const wait = call('waitForReset', this.#handle, entry, timeout);

    await finishQueued(`${this.#path}/${entry}.once`, wait, timeout, signal);
  }

  /** @type {api.Root['listen']} */
  async listen(name, onConnection, options) {
    const { key, allowHalfOpen } = check.options(options, LISTEN_OPTIONS);

    if (onConnection !== undefined) check.callback(onConnection, 'onConnection');
    requireSockets();

    const server = new Server(call('socketListen', this.#handle, keyed(name, key)), allowHalfOpen);

    return onConnection === undefined ? server : server.on('connection', onConnection);
  }

  /** @type {api.Root['connect']} */
  async connect(name, options) {
    const { key, signal, timeout = 0, allowHalfOpen } = check.options(options, CONNECT_OPTIONS);

    throwIfAborted(signal);
    requireSockets();

    const wait = call('waitForSocket', this.#handle, keyed(name, key), timeout);

    return finishConnecting(wait, signal, allowHalfOpen);
  }

  /** @type {api.Root['ensure']} */
  async ensure(name, argv, options) {
    const words = check.texts(argv, 'argv');
    const checked = check.options(options, ENSURE_OPTIONS);
    const { signal, timeout = FOREVER, activate, clearEnv, allowHalfOpen } = checked;
    const flags =
      (activate ? constants.SOCKET_ACTIVATE : 0) | (clearEnv ? constants.SOCKET_CLEAR_ENV : 0);

    throwIfAborted(signal);
    requireSockets();
    exportEnvironment();

    const entry = check.text(name, 'name');
    const settings = serverOptions(checked);
    const wait = call('waitForSocketWith', this.#handle, entry, words, flags, settings, timeout);

    return finishConnecting(wait, signal, allowHalfOpen);
  }

  /** @type {api.Root['stop']} */
  async stop(name, options) {
    const checked = check.options(options, STOP_OPTIONS);
    const { key, signal, grace = constants.DEFAULT_GRACE_MS, timeout = FOREVER } = checked;

    throwIfAborted(signal);

    const wait = call('waitForStop', this.#handle, keyed(name, key), grace, timeout);

    await finishWait(wait, signal, () => {});
  }

  /** @type {api.Root['logPath']} */
  logPath(name, options) {
    return call('socketLogPath', this.#handle, named(name, options));
  }

  /** @type {api.Root['socketPath']} */
  socketPath(name, options) {
    return call('socketPath', this.#handle, named(name, options));
  }

  /** @type {api.Root['spill']} */
  async spill(name, data, options) {
    const { key, signal } = check.options(options, SPILL_OPTIONS);
    const entry = keyed(name, key);
    const path = call('spillPath', this.#handle, entry);

    await writeAtomically(step('spillBegin', this.#handle, entry), data, signal);
    return path;
  }

  /** @type {api.Root['spillPath']} */
  spillPath(name, options) {
    return call('spillPath', this.#handle, named(name, options));
  }

  /** @type {api.Root['removeSpill']} */
  async removeSpill(name, options) {
    await callOnPool('spillRemove', this.#handle, named(name, options));
  }

  openSpill() {
    requireDescriptors();
    return fileFor(call('spillOpen', this.#handle), constants.OPEN_READ | constants.OPEN_WRITE);
  }

  /** @type {api.Root['withScratch']} */
  async withScratch(work) {
    check.callback(work, 'work');

    const scratch = this.openScratch();

    return await thenCleanUp(
      () => work(scratch.path),
      () => scratch.close(),
    );
  }

  openScratch() {
    return new Scratch(call('scratchOpen', this.#handle));
  }

  status() {
    return runOnPool(report(step('rootStatus', this.#handle)));
  }

  statusSync() {
    return runSync(report(step('rootStatus', this.#handle)));
  }

  /** @type {api.Root['clean']} */
  clean(options) {
    return runOnPool(clean(this.#handle, options));
  }

  /** @type {api.Root['cleanSync']} */
  cleanSync(options) {
    return runSync(clean(this.#handle, options));
  }

  close() {
    call('close', this.#handle);
  }

  [Symbol.dispose]() {
    this.close();
  }
}

/** @type {typeof api.openRoot} */
function openRoot(app, options) {
  return new Root(call('rootOpen', ...rootArguments(app, options)));
}

/**
 * It stays off the pool, where reading the environment would race with a change of process.env.
 * @type {typeof api.doctor}
 */
function doctor(app, options) {
  return runSync(report(step('rootDiagnose', ...rootArguments(app, options))));
}

module.exports = { doctor, openRoot };
