// A confined directory. Each method has a form that uses the thread pool and one that blocks.
'use strict';

const { constants } = require('./addon.js');
const check = require('./arguments.js');
const { call, runSync, runOnPool } = require('./call.js');
const { requireDescriptors, withDescriptor } = require('./descriptors.js');
const files = require('./files.js');
const { DIR_OPTIONS, newOptions } = require('./options.js');
const transfer = require('./transfer.js');
const { writeAtomically } = require('./writer.js');

/** @import * as api from '../index.js' */
/** @import * as native from './native.js' */

const ASYNC_WRITE_OPTIONS = { ...files.WRITE_OPTIONS, signal: check.signal };

/** @implements {api.Dir} */
class Dir {
  #handle;
  #auditor;

  /** @param {native.Dir} handle @param {native.Auditor | undefined} auditor */
  constructor(handle, auditor) {
    this.#handle = handle;
    this.#auditor = auditor;
  }

  get guarantees() {
    const bits = call('dirGuarantees', this.#handle);

    return {
      kernel: (bits & constants.GUARANTEE_KERNEL) !== 0,
      bindMounts: (bits & constants.GUARANTEE_BIND_MOUNTS) !== 0,
    };
  }

  /** @type {api.Dir['openDir']} */
  async openDir(path) {
    return new Dir(
      await this.#onPool(files.onPath('dirOpenSub', this.#handle, path)),
      this.#auditor,
    );
  }

  /** @type {api.Dir['openDirSync']} */
  openDirSync(path) {
    return new Dir(this.#sync(files.onPath('dirOpenSub', this.#handle, path)), this.#auditor);
  }

  /** @type {api.Dir['open']} */
  open(path, flags, mode) {
    return this.#onPool(files.open(this.#handle, path, flags, mode));
  }

  /** @type {api.Dir['openSync']} */
  openSync(path, flags, mode) {
    return this.#sync(files.open(this.#handle, path, flags, mode));
  }

  // The results of these four depend on their options, in a way that only index.d.ts can say.

  /** @param {api.Path} path @param {unknown} [options] */
  readFile(path, options) {
    return /** @type {never} */ (this.#onPool(files.readFile(this.#handle, path, options)));
  }

  /** @param {api.Path} path @param {unknown} [options] */
  readFileSync(path, options) {
    return /** @type {never} */ (this.#sync(files.readFile(this.#handle, path, options)));
  }

  /** @param {api.Path} path @param {unknown} [options] */
  readlink(path, options) {
    return /** @type {never} */ (this.#onPool(files.readlink(this.#handle, path, options)));
  }

  /** @param {api.Path} path @param {unknown} [options] */
  readlinkSync(path, options) {
    return /** @type {never} */ (this.#sync(files.readlink(this.#handle, path, options)));
  }

  /** @param {api.Path} [path] @param {unknown} [options] */
  readdir(path, options) {
    return /** @type {never} */ (this.#onPool(files.readdir(this.#handle, path, options)));
  }

  /** @param {api.Path} [path] @param {unknown} [options] */
  readdirSync(path, options) {
    return /** @type {never} */ (this.#sync(files.readdir(this.#handle, path, options)));
  }

  /** @param {api.Path} [path] @param {unknown} [options] */
  async *find(path, options) {
    const { list, checked } = await this.#onPool(files.openFind(this.#handle, path, options));

    try {
      for (;;) {
        const batch = await this.#onPool(files.nextEntries(list, checked));

        if (batch.length === 0) return;
        yield* /** @type {never[]} */ (batch);
      }
    } finally {
      call('close', list);
    }
  }

  /** @param {api.Path} [path] @param {unknown} [options] */
  *findSync(path, options) {
    const { list, checked } = this.#sync(files.openFind(this.#handle, path, options));

    try {
      for (;;) {
        const batch = this.#sync(files.nextEntries(list, checked));

        if (batch.length === 0) return;
        yield* /** @type {never[]} */ (batch);
      }
    } finally {
      call('close', list);
    }
  }

  /** @type {api.Dir['writeFile']} */
  async writeFile(path, data, options) {
    const checked = check.options(options, ASYNC_WRITE_OPTIONS);
    const opening = files.openWriter(this.#handle, path, checked);

    await writeAtomically(opening, data, checked.signal, this.#auditor);
  }

  /** @type {api.Dir['writeFileSync']} */
  writeFileSync(path, data, options) {
    this.#sync(files.writeFile(this.#handle, path, data, options));
  }

  /** @type {api.Dir['stat']} */
  stat(path) {
    return this.#onPool(files.stat(this.#handle, path));
  }

  /** @type {api.Dir['statSync']} */
  statSync(path) {
    return this.#sync(files.stat(this.#handle, path));
  }

  /** @type {api.Dir['mkdir']} */
  mkdir(path, options) {
    return this.#onPool(files.mkdir(this.#handle, path, options));
  }

  /** @type {api.Dir['mkdirSync']} */
  mkdirSync(path, options) {
    return this.#sync(files.mkdir(this.#handle, path, options));
  }

  /** @type {api.Dir['chmod']} */
  chmod(path, mode) {
    return this.#onPool(files.chmod(this.#handle, path, mode));
  }

  /** @type {api.Dir['chmodSync']} */
  chmodSync(path, mode) {
    return this.#sync(files.chmod(this.#handle, path, mode));
  }

  /** @type {api.Dir['unlink']} */
  unlink(path) {
    return this.#onPool(files.onPath('dirUnlink', this.#handle, path));
  }

  /** @type {api.Dir['unlinkSync']} */
  unlinkSync(path) {
    return this.#sync(files.onPath('dirUnlink', this.#handle, path));
  }

  /** @type {api.Dir['rmdir']} */
  rmdir(path) {
    return this.#onPool(files.onPath('dirRmdir', this.#handle, path));
  }

  /** @type {api.Dir['rmdirSync']} */
  rmdirSync(path) {
    return this.#sync(files.onPath('dirRmdir', this.#handle, path));
  }

  /** @type {api.Dir['removeTree']} */
  removeTree(path) {
    return this.#onPool(files.onPath('dirRemoveTree', this.#handle, path));
  }

  /** @type {api.Dir['removeTreeSync']} */
  removeTreeSync(path) {
    return this.#sync(files.onPath('dirRemoveTree', this.#handle, path));
  }

  /** @type {api.Dir['rename']} */
  async rename(source, destination, options) {
    const checked = check.options(options, { ...transfer.RENAME_OPTIONS, to: Dir.#check });
    const route = this.#route(source, checked.to, destination);

    await runOnPool(transfer.rename(route, checked), route.auditors);
  }

  /** @type {api.Dir['renameSync']} */
  renameSync(source, destination, options) {
    const checked = check.options(options, { ...transfer.RENAME_OPTIONS, to: Dir.#check });
    const route = this.#route(source, checked.to, destination);

    runSync(transfer.rename(route, checked), route.auditors);
  }

  /** @type {api.Dir['copy']} */
  async copy(source, destination, options) {
    const checked = check.options(options, { ...transfer.ASYNC_COPY_OPTIONS, to: Dir.#check });
    const route = this.#route(source, checked.to, destination);

    await transfer.copyOnPool(route, checked);
  }

  /** @type {api.Dir['copySync']} */
  copySync(source, destination, options) {
    const checked = check.options(options, { ...transfer.COPY_OPTIONS, to: Dir.#check });
    const route = this.#route(source, checked.to, destination);

    runSync(transfer.copy(route, checked), route.auditors);
  }

  close() {
    call('close', this.#handle);
  }

  [Symbol.dispose]() {
    this.close();
  }

  /** @template T @param {native.Steps<T>} steps */
  #sync(steps) {
    return runSync(steps, [this.#auditor]);
  }

  /** @template T @param {native.Steps<T>} steps */
  #onPool(steps) {
    return runOnPool(steps, [this.#auditor]);
  }

  /**
   * @param {unknown} source
   * @param {Dir | undefined} to
   * @param {unknown} destination
   * @returns {transfer.Route}
   */
  #route(source, to = this, destination) {
    return {
      ends: [
        this.#handle,
        check.path(source, 'source'),
        to.#handle,
        check.path(destination, 'destination'),
      ],
      auditors: [this.#auditor, to.#auditor],
    };
  }

  /** @param {unknown} value @param {string} name */
  static #check(value, name) {
    if (value instanceof Dir) return value;
    throw check.wrongType(name, 'a directory from openDir', value);
  }
}

/** @type {typeof api.openDir} */
function openDir(directory, options) {
  if (typeof directory === 'number') requireDescriptors();

  const { handle, auditor } = newOptions(check.options(options, DIR_OPTIONS));
  const openFd = (/** @type {number} */ fd) => call('dirOpenFd', fd, handle);
  const dir =
    typeof directory === 'number'
      ? withDescriptor(check.descriptor(directory, 'directory'), openFd)
      : call('dirOpen', check.path(directory, 'directory'), handle);

  return new Dir(dir, auditor);
}

module.exports = { Dir, openDir };
