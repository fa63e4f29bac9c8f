// The addon's interface, as the tables in src/ define it.

import type { Data, Path, Reason } from '../index.js';

export interface Handle<Kind extends string = string> {
  readonly kind: Kind;
}

type Options = Handle<'options'>;
type Root = Handle<'root'>;
type Lock = Handle<'lock'>;
type Server = Handle<'server'>;
type Wait = Handle<'wait'>;
type Scratch = Handle<'scratch'>;
type Dir = Handle<'dir'>;
type Writer = Handle<'writer'>;
type List = Handle<'list'>;
type Progress = Handle<'progress'>;
type Policy = Handle<'policy'>;
type Watcher = Handle<'watcher'>;

export interface Note {
  role: 'error' | 'warning' | 'audit';
  errno: number;
  exitStatus: number;
  reason: Reason;
  auditor: number;
  operation: string;
  path: string;
  message: string;
}

export interface Status {
  type: number;
  mode: number;
  uid: number;
  gid: number;
  size: number;
  nlink: number;
  dev: bigint;
  ino: bigint;
  seconds: number;
  nanoseconds: number;
}

export interface Run {
  pid: number;
  version: string;
  key: string;
  started: string;
  ended: string;
  exitStatus: number;
}

export interface Item {
  kind: string;
  name: string;
  state: string;
  path: string;
  detail: string;
  holders: number[];
  errno: number;
  run?: Run;
}

export interface Operations {
  close(handle: Handle): void;
  optionsNew(): Options;
  optionsSetScope(options: Options, scope: number): void;
  optionsSetParent(options: Options, parent: string): void;
  optionsSetFlags(options: Options, flags: number): void;
  optionsSetLimit(options: Options, limit: number, value: number): void;
  optionsSetOwner(options: Options, uid: number, gid: number): void;
  optionsSetServer(options: Options, setting: number, value: string): void;
  optionsSetAudit(options: Options, auditor: number): void;

  rootOpen(app: string, options: Options): Root;
  rootPath(root: Root): string;
  nameWithKey(name: string, key: string): string;
  /** Here and below, `slots` is 0 for a lock that has none. */
  lockAcquire(root: Root, name: string, flags: number, slots: number, timeout: number): Lock;
  lockTry(root: Root, name: string, flags: number, slots: number): Lock | undefined;
  lockFile(path: string, flags: number, options: Options, timeout: number): Lock;
  lockOwnerDied(lock: Lock): boolean;
  lockCheck(lock: Lock): void;
  lockRelease(lock: Lock): void;
  lockAbandon(lock: Lock): void;
  onceCommit(turn: Lock): void;
  flagSet(root: Root, name: string): boolean;
  flagTest(root: Root, name: string): boolean;
  flagClear(root: Root, name: string): void;
  socketPath(root: Root, name: string): string;
  socketLogPath(root: Root, name: string): string;
  socketListen(root: Root, name: string): Server;
  serverFd(server: Server): number;
  serverAccept(server: Server): number;
  serverDrain(server: Server): void;
  serverClose(server: Server): void;
  waitForLock(root: Root, name: string, flags: number, slots: number, timeout: number): Wait;
  waitForFile(path: string, flags: number, options: Options, timeout: number): Wait;
  waitForFlag(root: Root, name: string, timeout: number): Wait;
  waitForOnce(root: Root, name: string, timeout: number): Wait;
  waitForReset(root: Root, name: string, timeout: number): Wait;
  waitForSocket(root: Root, name: string, timeout: number): Wait;
  waitForSocketWith(
    root: Root,
    name: string,
    argv: readonly string[],
    flags: number,
    options: Options,
    timeout: number,
  ): Wait;
  waitForStop(root: Root, name: string, grace: number, timeout: number): Wait;
  waitStep(wait: Wait): boolean;
  waitFd(wait: Wait): number;
  waitDelay(wait: Wait): number;
  waitTakeLock(wait: Wait): Lock | undefined;
  waitTakeConnection(wait: Wait): number;
  waitClose(wait: Wait): void;
  spillOpen(root: Root): number;
  spillBegin(root: Root, name: string): Writer;
  spillPath(root: Root, name: string): string;
  spillRemove(root: Root, name: string): void;
  scratchOpen(root: Root): Scratch;
  scratchPath(scratch: Scratch): string;
  scratchClose(scratch: Scratch): void;

  rootStatus(root: Root): Item[];
  rootDiagnose(app: string, options: Options): Item[];
  rootClean(root: Root, flags: number): Item[];

  watchAdd(watcher: Watcher, fd: number, id: number): void;
  watchRemove(watcher: Watcher, id: number): void;

  descriptorClose(fd: number): void;
  /** These two exist only on Windows. Each gives a copy. */
  descriptorToHost(fd: number): number;
  descriptorFromHost(fd: number): number;
  /** Each is NAME=VALUE. */
  environmentList(): string[];
  environmentSet(name: string, value: string | null): void;

  dirOpen(path: Path, options: Options): Dir;
  dirOpenFd(fd: number, options: Options): Dir;
  dirOpenSub(dir: Dir, path: Path): Dir;
  dirGuarantees(dir: Dir): number;
  fileOpen(dir: Dir, path: Path, flags: number, mode: number): number;
  fileRead(dir: Dir, path: Path, maxBytes: number, sha256: string | null): Buffer;
  fileWrite(dir: Dir, path: Path, flags: number, mode: number, data: Data): void;
  writerOpen(dir: Dir, path: Path, flags: number, mode: number): Writer;
  writerWrite(writer: Writer, data: Data): void;
  writerCommit(writer: Writer): void;
  dirStat(dir: Dir, path: Path): Status;
  dirReadlink(dir: Dir, path: Path): Buffer;
  listOpen(dir: Dir, path: Path): List;
  listFind(dir: Dir, path: Path, pattern: string | null): List;
  /** The entries have only their names unless withStatus is 1. */
  listNext(list: List, withStatus: number): (Status & { name: Buffer })[];
  dirMkdir(dir: Dir, path: Path, flags: number, mode: number): void;
  dirChmod(dir: Dir, path: Path, mode: number): void;
  dirUnlink(dir: Dir, path: Path): void;
  dirRmdir(dir: Dir, path: Path): void;
  dirRemoveTree(dir: Dir, path: Path): void;
  dirRename(from: Dir, source: Path, to: Dir, destination: Path, flags: number): void;
  progressNew(): Progress;
  progressCancel(progress: Progress): void;
  progressEntries(progress: Progress): number;
  progressBytes(progress: Progress): number;
  dirCopy(
    from: Dir,
    source: Path,
    to: Dir,
    destination: Path,
    flags: number,
    options: Options,
    progress: Progress,
  ): void;

  policyNew(): Policy;
  policyAllow(policy: Policy, root: string): void;
  policyAllowAll(policy: Policy): void;
  policyRestrict(policy: Policy, rule: string, flags: number): void;
  policySetBase(policy: Policy, base: string): void;
  policyReview(policy: Policy, flags: number, options: Options): void;
  /** The strings that a verdict does not have are undefined. */
  policyDecide(
    policy: Policy,
    input: string,
  ): { verdict: number; path: string; root: string; rel: string };
  policyCheck(
    policy: Policy,
    input: string,
    flags: number,
    options: Options,
  ): ReturnType<Operations['policyDecide']>;
  policyOpenFile(policy: Policy, path: Path, flags: number, mode: number, options: Options): number;
  policyOpenDir(policy: Policy, path: Path, options: Options): Dir;
}

export type Name = keyof Operations;
export type Arguments<N extends Name> = Parameters<Operations[N]>;
export type Result<N extends Name> = ReturnType<Operations[N]>;
export type Outcome = [value: unknown, ...notes: Note[]];

/** Work that yields each call that it needs, so that it can run synchronously or on the pool. */
export type Steps<T> = Generator<[Name, unknown[]], T, unknown>;

export interface Auditor {
  id: number;
  audit: (operation: string, refusal: import('../index.js').CubbyError) => void;
}

/** Those of bindings/constants.h that lib/ uses. */
type Constant =
  | 'SCOPE_AUTO'
  | 'SCOPE_BOOT'
  | 'SCOPE_PERSISTENT'
  | 'OPTION_STRICT'
  | 'OPTION_CROSS_MOUNTS'
  | 'OPTION_FOLLOW_SYMLINKS'
  | 'OPTION_FOLLOW_ALLOWED'
  | 'OPTION_PORTABLE_NAMES'
  | 'LIMIT_BYTES'
  | 'LIMIT_ENTRIES'
  | 'LIMIT_DEPTH'
  | 'SERVER_VERSION'
  | 'SERVER_KEY'
  | 'SERVER_CWD'
  | 'SERVER_ENV'
  | 'SERVER_SUPERVISOR'
  | 'LOCK_SHARED'
  | 'SLOTS_MAX'
  | 'SOCKET_ACTIVATE'
  | 'SOCKET_CLEAR_ENV'
  | 'DEFAULT_GRACE_MS'
  | 'CLEAN_DRY_RUN'
  | 'CLEAN_FORCE'
  | 'GUARANTEE_KERNEL'
  | 'GUARANTEE_BIND_MOUNTS'
  | 'OPEN_READ'
  | 'OPEN_WRITE'
  | 'OPEN_CREATE'
  | 'OPEN_EXCLUSIVE'
  | 'OPEN_TRUNCATE'
  | 'OPEN_APPEND'
  | 'WRITE_NO_REPLACE'
  | 'WRITE_NO_SYNC'
  | 'WRITE_EDIT'
  | 'WRITE_IN_PLACE'
  | 'TYPE_FILE'
  | 'TYPE_DIRECTORY'
  | 'TYPE_SYMLINK'
  | 'TYPE_FIFO'
  | 'TYPE_SOCKET'
  | 'TYPE_DEVICE'
  | 'MKDIR_PARENTS'
  | 'RENAME_NO_REPLACE'
  | 'COPY_NO_REPLACE'
  | 'COPY_NO_SYNC'
  | 'COPY_SKIP_UNSAFE'
  | 'COPY_KEEP_LINKS'
  | 'COPY_ALLOW_HARDLINKS'
  | 'COPY_KEEP_TIMES'
  | 'COPY_SKIP_UNREADABLE'
  | 'RULE_GLOB'
  | 'RULE_READ_ONLY'
  | 'REVIEW_DISK'
  | 'CHECK_WRITE'
  | 'CHECK_DISK'
  | 'VERDICT_READ_ONLY'
  | 'VERDICT_ALLOW'
  | 'VERDICT_REJECT_EMPTY'
  | 'VERDICT_REJECT_NUL'
  | 'VERDICT_REJECT_ESCAPES';

export interface Addon {
  version: string;
  constants: Record<Constant, number>;
  sync: Record<Name, (...args: unknown[]) => Outcome>;
  onPool: Record<Name, (this: (end: Outcome | Error) => void, ...args: unknown[]) => void>;
  /** A number is the errno that kept it from starting. */
  watcherNew(callback: (id: number, errno: number) => void): Watcher | number;
}
