/// <reference types="node" />

import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';

/** The version of the library that is compiled in. */
export const version: string;

// ---- Errors ----

/** Later versions may add reasons. */
export type Reason =
  | 'system'
  | 'invalid'
  | 'busy'
  | 'squatted'
  | 'unsafe'
  | 'split'
  | 'stale'
  | 'nested'
  | 'peer'
  | 'server'
  | 'escape'
  | 'symlink'
  | 'mount'
  | 'special'
  | 'hardlink'
  | 'unportable'
  | 'denied'
  | 'digest'
  | 'limit'
  | 'ineffective';

export interface CubbyError extends Error {
  /** The errno's name, such as 'EACCES'. Contention is 'EAGAIN' or 'ETIMEDOUT'. */
  readonly code: string;
  /** Negative, as in Node's own errors. */
  readonly errno: number;
  readonly reason: Reason;
  readonly path: string | undefined;
  /** For the reason 'server': how the server ended, as a shell would give it. */
  readonly exitStatus?: number;
  /** From `clean`: its whole report. */
  readonly items?: Item[];
}
/** For `instanceof`. */
export const CubbyError: abstract new (...args: never) => CubbyError;

/** What `process.on('warning')` receives. */
export interface CubbyWarning extends Error {
  readonly name: 'CubbyWarning';
  /** 'CUBBY_' and the reason in upper case. */
  readonly code: string;
  readonly reason: Reason;
  readonly path: string | undefined;
}

// ---- The root ----

export type Data = string | Uint8Array;
/** Data, or pieces of it: a readable stream, say. */
export type Source = Data | Iterable<Data> | AsyncIterable<Data>;

export interface RootOptions {
  /** Defaults to $CUBBY_SCOPE, else 'auto'. */
  scope?: 'auto' | 'boot' | 'persistent';
  /** Puts the root at PARENT/APP-UID. Defaults to $CUBBY_PARENT. */
  parent?: string;
  /** Makes every warning an error. */
  strict?: boolean;
}

export interface NameOptions {
  /** Any string, such as a project's path. The name stands for a different thing with each key. */
  key?: string;
}

export interface WaitOptions extends NameOptions {
  /** In milliseconds; 0 tries once. The default is Infinity, except for `connect`. */
  timeout?: number;
  signal?: AbortSignal;
}

export interface LockOptions extends WaitOptions {
  shared?: boolean;
  /** How many may hold the lock at once, from 1 to 1024. All callers must give the same. */
  slots?: number;
}

export interface WithLockOptions extends LockOptions {
  /** Lets `work`, and all that it starts, have the lock again by giving this option too. */
  reentrant?: boolean;
}

export interface ListenOptions extends NameOptions {
  allowHalfOpen?: boolean;
}

export interface ConnectOptions extends WaitOptions {
  allowHalfOpen?: boolean;
}

export interface EnsureOptions extends ConnectOptions {
  /** Hands the server its listening socket as descriptor 3, with LISTEN_FDS. */
  activate?: boolean;
  /** A server that was started with another version, or with none, is replaced. */
  serverVersion?: string;
  cwd?: string;
  /** Variables for the server, besides this process's. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Of this process's variables, passes on only those that choose the root. */
  clearEnv?: boolean;
}

export interface StopOptions extends WaitOptions {
  /** Milliseconds from TERM to KILL. The default is 10,000. */
  grace?: number;
}

export interface Holding {
  /** Whether the last exclusive holder died holding the lock, so its work may be half done. */
  readonly ownerDied: boolean;
  /** Throws ESTALE if the lock has been removed from under its holder. */
  check(): void;
}

/** Held until it is released or its thread ends, whatever the garbage collector does. */
export interface Lock extends Holding {
  /** Lets go even when it throws. A second call does nothing. */
  release(): void;
  /** Lets go as a dying holder would: the next holder sees `ownerDied`. */
  abandon(): void;
  [Symbol.dispose](): void;
}

export interface Server extends EventEmitter {
  on(event: 'connection', listener: (socket: Socket) => void): this;
  on(event: 'error', listener: (error: CubbyError) => void): this;
  on(event: 'close', listener: () => void): this;
  on(event: string | symbol, listener: (...args: any[]) => void): this;
  /** Removes the socket and lets another server start. Open connections stay open. */
  close(): void;
  /** Removes the socket, emits 'connection' for each client that is queued, and then closes. */
  drain(): void;
  ref(): this;
  /** Lets the process exit while the server is open. */
  unref(): this;
  [Symbol.dispose](): void;
}

export interface Scratch {
  readonly path: string;
  /** Removes the directory and its content. */
  close(): Promise<void>;
  closeSync(): void;
  [Symbol.dispose](): void;
  [Symbol.asyncDispose](): Promise<void>;
}

/** One row of a report. cubby_root_status(3) lists the words, and later versions may add some. */
export interface Item {
  /** 'lock', 'flag', 'socket', 'step'... */
  kind: string;
  name: string;
  /** 'held', 'stale', 'skipped', 'removed'... */
  state: string;
  path: string | undefined;
  /** A sentence that is safe to print, or ''. */
  detail: string;
  /** Process ids, as far as the system tells. */
  holders: number[];
  /** The errno's name, such as 'EACCES', if something is wrong with this item. */
  code: string | undefined;
  /** For a socket, its started server; for a log, the last one that ended. */
  run?: Run;
}

/** One run of a started server. */
export interface Run {
  pid: number;
  version: string | undefined;
  key: string | undefined;
  /** In UTC, as 2000-01-31T23:59:59Z. */
  started: string | undefined;
  ended: string | undefined;
  /** As a shell would give it. */
  exitStatus: number | undefined;
}

export interface CleanOptions {
  /** Only lists what would be removed. */
  dryRun?: boolean;
  /** Also removes the locks of holders that died, so that nobody is told. */
  force?: boolean;
}

export interface Root {
  readonly path: string;

  /** Runs `work` under the lock, and releases it when `work` has settled. */
  withLock<T>(
    name: string,
    work: (lock: Lock) => T,
    options?: WithLockOptions,
  ): Promise<Awaited<T>>;
  lock(name: string, options?: LockOptions): Promise<Lock>;
  /** Null if the lock is busy. */
  tryLock(name: string, options?: Omit<LockOptions, 'timeout' | 'signal'>): Lock | null;
  /** Blocks the thread while it waits. */
  lockSync(name: string, options?: Omit<LockOptions, 'signal'>): Lock;

  /** True for exactly one of the callers that race to set it. */
  setFlag(name: string, options?: NameOptions): boolean;
  testFlag(name: string, options?: NameOptions): boolean;
  clearFlag(name: string, options?: NameOptions): void;
  waitForFlag(name: string, options?: WaitOptions): Promise<void>;

  /** Runs `work` until it has succeeded once; others wait for that. True if this call ran it. */
  once(name: string, work: (turn: Holding) => unknown, options?: WaitOptions): Promise<boolean>;
  /** Waits for work that is under way, and then forgets that it was done. */
  resetOnce(name: string, options?: WaitOptions): Promise<void>;

  /** Becomes the one server of this name, or rejects with EAGAIN while there is another. */
  listen(
    name: string,
    onConnection?: (socket: Socket) => void,
    options?: ListenOptions,
  ): Promise<Server>;
  /** With no timeout, it tries once: no server is ENOENT or ECONNREFUSED. */
  connect(name: string, options?: ConnectOptions): Promise<Socket>;
  /** Connects, first starting `argv`, detached, if nobody serves. */
  ensure(name: string, argv: readonly string[], options?: EnsureOptions): Promise<Socket>;
  /** Ends a started server's process group, and resolves when the name is free. */
  stop(name: string, options?: StopOptions): Promise<void>;
  /** Where a started server's output is, or would be. */
  logPath(name: string, options?: NameOptions): string;
  /** A path for other programs. */
  socketPath(name: string, options?: NameOptions): string;

  /** Writes a 0600 file that appears whole or not at all, and gives its path. */
  spill(
    name: string,
    data: Source,
    options?: NameOptions & { signal?: AbortSignal },
  ): Promise<string>;
  spillPath(name: string, options?: NameOptions): string;
  removeSpill(name: string, options?: NameOptions): Promise<void>;
  /** The descriptor of a 0600 file with no name, for the caller to close. */
  openSpill(): number;

  /** Runs `work` with a new 0700 directory, which is then removed. */
  withScratch<T>(work: (path: string) => T): Promise<Awaited<T>>;
  openScratch(): Scratch;

  /** What is in the root, and who holds it. It takes no lock. */
  status(): Promise<Item[]>;
  statusSync(): Item[];
  /** Removes what is provably dead. It goes on past a failure, and then throws the first. */
  clean(options?: CleanOptions): Promise<Item[]>;
  cleanSync(options?: CleanOptions): Item[];

  /** Locks, servers and waits that came from the root carry on. */
  close(): void;
  [Symbol.dispose](): void;
}

export function openRoot(app: string, options?: RootOptions): Root;

/** The verdict of each step that `openRoot` would take, and a trial of the one chosen. */
export function doctor(app: string, options?: RootOptions): Item[];

// ---- File locks ----

export type FileLockOptions = Omit<LockOptions, 'key' | 'slots'>;

/**
 * Runs `work` under flock(2) on the file, which is made if it is missing. That excludes other users
 * and flock(1), but keeps no order between processes, and `ownerDied` is always false.
 */
export function withFileLock<T>(
  path: string,
  work: (lock: Lock) => T,
  options?: Omit<WithLockOptions, 'key' | 'slots'>,
): Promise<Awaited<T>>;
export function lockFile(path: string, options?: FileLockOptions): Promise<Lock>;
/** Blocks the thread while it waits. */
export function lockFileSync(path: string, options?: Omit<FileLockOptions, 'signal'>): Lock;

// ---- Confined directories ----

/** Bytes name a file whose name is not UTF-8. */
export type Path = string | Uint8Array;

export type OpenFlags = 'r' | 'r+' | 'w' | 'w+' | 'wx' | 'wx+' | 'a' | 'a+' | 'ax' | 'ax+';

export interface DirOptions {
  crossMounts?: boolean;
  /** Follows links that stay inside the directory. */
  followSymlinks?: boolean;
  /** Follows links, absolute ones too, that end in the directory or in any allowed root. */
  followAllowed?: boolean;
  /** Refuses names that are unsafe on Windows. */
  portableNames?: boolean;
  strict?: boolean;
  /** Told of each path that is refused, before the call returns or throws. */
  audit?: (operation: string, refusal: CubbyError) => void;
}

export interface ReadOptions {
  encoding?: BufferEncoding | null;
  /** Defaults to 2 GiB less one byte. */
  maxBytes?: number;
  /** 64 hex digits. The content is returned only if it has this digest. */
  sha256?: string;
}

export interface WriteOptions {
  /** Defaults to that of the file replaced, else 0o600. */
  mode?: number;
  /** False makes an existing path EEXIST. */
  replace?: boolean;
  /** False skips fsync: still atomic, but not safe against a power cut. */
  flush?: boolean;
  /**
   * Saves as an editor does: a new file is 0o666 less the umask, a link that may be followed is
   * written through, and a file that is read-only, hard-linked or a mount is refused.
   */
  edit?: boolean;
  /** An edit that overwrites the file, hard-linked or a mount as it may be. It is not atomic. */
  inPlace?: boolean;
}

export interface MkdirOptions {
  recursive?: boolean;
  /** Less the umask. Defaults to 0o700. */
  mode?: number;
}

export interface Progress {
  entries: number;
  bytes: number;
}

export interface CopyOptions extends Pick<WriteOptions, 'replace' | 'flush'> {
  /** Warns of each refused entry, and carries on. */
  skipUnsafe?: boolean;
  /** The same for each entry that may not be read. */
  skipUnreadable?: boolean;
  /** Copies links that provably stay inside the tree. */
  keepLinks?: boolean;
  /** Copies files that have other names, each name as a file. */
  allowHardlinks?: boolean;
  /** Keeps modification times. */
  keepTimes?: boolean;
  owner?: { uid: number; gid: number };
  maxBytes?: number;
  maxEntries?: number;
  maxDepth?: number;
}

export interface AsyncCopyOptions extends CopyOptions {
  signal?: AbortSignal;
  /** Called ten times a second, and at the end. */
  onProgress?: (progress: Progress) => void;
}

export interface Stats {
  type: 'file' | 'directory' | 'symlink' | 'fifo' | 'socket' | 'device';
  /** Permission, set-id and sticky bits. */
  mode: number;
  uid: number;
  gid: number;
  size: number;
  nlink: number;
  dev: bigint;
  ino: bigint;
  mtimeMs: number;
  mtimeNs: bigint;
}

export interface NameEncoding {
  encoding?: 'utf8' | 'buffer';
}

export interface ListOptions extends NameEncoding {
  withStats?: boolean;
}

export interface FindOptions extends ListOptions {
  /** In gitignore's syntax, starting at the path. It must match the entry itself. */
  glob?: string;
}

type Content<O> = O extends { encoding: BufferEncoding } ? string : Buffer;
type Name<O> = O extends { encoding: 'buffer' } ? Buffer : string;
type Entry<O> = O extends { withStats: true } ? Stats & { name: Name<O> } : Name<O>;

/** Paths are relative to the directory, and cannot leave it. */
export interface Dir {
  /** What this system adds to "beneath the directory when resolved". */
  readonly guarantees: { kernel: boolean; bindMounts: boolean };

  openDir(path: Path): Promise<Dir>;
  openDirSync(path: Path): Dir;
  /** The descriptor of a regular file, for the caller to close. */
  open(path: Path, flags?: OpenFlags, mode?: number): Promise<number>;
  openSync(path: Path, flags?: OpenFlags, mode?: number): number;
  readFile(path: Path, encoding: BufferEncoding): Promise<string>;
  readFile<O extends ReadOptions = {}>(path: Path, options?: O): Promise<Content<O>>;
  readFileSync(path: Path, encoding: BufferEncoding): string;
  readFileSync<O extends ReadOptions = {}>(path: Path, options?: O): Content<O>;
  /** Atomic. A symbolic link at `path` is replaced, not followed. */
  writeFile(
    path: Path,
    data: Source,
    options?: WriteOptions & { signal?: AbortSignal },
  ): Promise<void>;
  writeFileSync(path: Path, data: Data, options?: WriteOptions): void;
  /** Describes the entry itself, even if it is a link. */
  stat(path: Path): Promise<Stats>;
  statSync(path: Path): Stats;
  readlink<O extends NameEncoding = {}>(path: Path, options?: O): Promise<Name<O>>;
  readlinkSync<O extends NameEncoding = {}>(path: Path, options?: O): Name<O>;
  /** Unsorted. */
  readdir<O extends ListOptions = {}>(path?: Path, options?: O): Promise<Entry<O>[]>;
  readdirSync<O extends ListOptions = {}>(path?: Path, options?: O): Entry<O>[];
  /** The path of all that lies beneath `path`, unsorted. It follows no link. */
  find<O extends FindOptions = {}>(path?: Path, options?: O): AsyncGenerator<Entry<O>, void>;
  findSync<O extends FindOptions = {}>(path?: Path, options?: O): Generator<Entry<O>, void>;
  mkdir(path: Path, options?: MkdirOptions): Promise<void>;
  mkdirSync(path: Path, options?: MkdirOptions): void;
  /** For a directory, or a regular file that has no other name. */
  chmod(path: Path, mode: number): Promise<void>;
  chmodSync(path: Path, mode: number): void;
  unlink(path: Path): Promise<void>;
  unlinkSync(path: Path): void;
  rmdir(path: Path): Promise<void>;
  rmdirSync(path: Path): void;
  /** Removes `path` and all beneath it. A path that is already gone is no error. */
  removeTree(path: Path): Promise<void>;
  removeTreeSync(path: Path): void;
  rename(source: Path, destination: Path, options?: { to?: Dir; replace?: boolean }): Promise<void>;
  renameSync(source: Path, destination: Path, options?: { to?: Dir; replace?: boolean }): void;
  /** Copies a file or a tree. `destination` names the copy itself, in `to` or else here. */
  copy(source: Path, destination: Path, options?: AsyncCopyOptions & { to?: Dir }): Promise<void>;
  copySync(source: Path, destination: Path, options?: CopyOptions & { to?: Dir }): void;

  /** Calls in progress and sub-directory handles carry on. */
  close(): void;
  [Symbol.dispose](): void;
}

/** The directory's own path is trusted. A descriptor stays the caller's. */
export function openDir(directory: Path | number, options?: DirOptions): Dir;

// ---- The path policy ----

export interface PolicyOptions {
  /** Canonical absolute paths, as are `deny`, `readOnly` and `base`. */
  allow?: readonly string[];
  allowAll?: boolean;
  deny?: readonly string[];
  /** Patterns as in .gitignore, without negation, from each allowed root. */
  denyGlob?: readonly string[];
  /** What these cover may be read but not changed. */
  readOnly?: readonly string[];
  readOnlyGlob?: readonly string[];
  /** Where relative paths start. Defaults to the first allowed root. */
  base?: string;
  /** Also warns of roots that are missing or behind a link. */
  reviewDisk?: boolean;
  /** Makes a mistake in the policy an error. */
  strict?: boolean;
}

export type Decision =
  | { input: string; decision: 'allow'; path: string; root: string; rel: string }
  | { input: string; decision: 'deny'; path: string; reason?: 'read-only' }
  | { input: string; decision: 'reject'; reason: 'empty' | 'nul' | 'encoding' | 'escapes' };

export interface DecideOptions extends Omit<DirOptions, 'strict' | 'audit'> {
  /** Asks whether the path may be written. */
  write?: boolean;
  /** Also denies what `open` would refuse now, and blocks. Each option of `open` implies it. */
  onDisk?: boolean;
}

export interface Policy {
  /** By default, decides on the string alone. A denial is an answer, not an error. */
  decide(input: string, options?: DecideOptions): Decision;
  /** Decides, then opens the file confined beneath the allowed root. */
  open(path: Path, flags?: OpenFlags, options?: DirOptions & { mode?: number }): Promise<number>;
  openSync(path: Path, flags?: OpenFlags, options?: DirOptions & { mode?: number }): number;
  /** The rules bind every operation on the handle. */
  openDir(path: Path, options?: DirOptions): Promise<Dir>;
  openDirSync(path: Path, options?: DirOptions): Dir;
}

export function createPolicy(options: PolicyOptions): Policy;

export {};
