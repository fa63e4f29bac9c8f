// Compiled against the installed package, never run: the published types, from an ES module.
import type { Socket } from 'node:net';

import cubby, { CubbyError, createPolicy, doctor, openDir, openRoot } from 'libcubby';
import { lockFile, lockFileSync, withFileLock } from 'libcubby';
import type { Item, Lock, Reason } from 'libcubby';

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function is<Expected>(): <T>(
  value: T,
  ...wrong: Same<T, Expected> extends true ? [] : [never]
) => void;

const root = openRoot('app', { scope: 'boot' });
const dir = openDir('/srv', { audit: (_, refusal) => is<Reason>()(refusal.reason) });

is<string>()(cubby.version);
is<number>()(await root.withLock('n', async () => 1 as number, { signal: AbortSignal.timeout(5) }));
is<Lock | null>()(root.tryLock('n', { shared: true }));
is<string>()(await root.withLock('n', () => '' as string, { slots: 2, reentrant: true }));
is<number>()(await withFileLock('f', async () => 1 as number, { reentrant: true, timeout: 5 }));
is<Lock>()(await lockFile('f', { signal: AbortSignal.timeout(5) }));
is<Lock>()(lockFileSync('f', { shared: true }));
is<void>()(await root.resetOnce('n', { key: 'k' }));
is<Socket>()(await root.ensure('n', ['server'], { timeout: 5 }));
(await root.listen('n')).on('connection', (socket) => is<Socket>()(socket));
is<Item[]>()(await root.status());
is<Item[]>()(root.cleanSync({ dryRun: true }));
is<string | undefined>()(doctor('app', { strict: true })[0].code);
is<Buffer>()(await dir.readFile('a'));
is<Buffer>()(dir.readFileSync('a', { maxBytes: 1 }));
is<string>()(await dir.readFile('a', 'utf8'));
is<string>()(await dir.readFile('a', { encoding: 'utf8', maxBytes: 1 }));
is<string[]>()(await dir.readdir());
is<Buffer[]>()(await dir.readdir('.', { encoding: 'buffer' }));
is<number>()((await dir.readdir('.', { withStats: true }))[0].size);
await dir.writeFile('a', process.stdin);
await dir.copy('a', 'b', { to: dir, onProgress: ({ bytes }) => is<number>()(bytes) });

const answer = createPolicy({ allow: ['/srv'] }).decide('a');
if (answer.decision === 'allow') is<string>()(answer.rel);

const thrown: unknown = null;
if (thrown instanceof CubbyError) is<string>()(thrown.code);

// @ts-expect-error: the check itself can fail
is<string>()(await dir.readFile('a'));
// @ts-expect-error: no such scope
openRoot('app', { scope: 'session' });
// @ts-expect-error: a blocked thread cannot hear a signal
root.lockSync('n', { signal: AbortSignal.abort() });
// @ts-expect-error: only work can own a lock
await root.lock('n', { reentrant: true });
// @ts-expect-error: a file has no slots
await lockFile('f', { slots: 2 });
// @ts-expect-error: only an allowed path has a root
answer.root;
