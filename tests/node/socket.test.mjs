// Serving, connecting and starting a server, and the example that does all three.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import test from 'node:test';
import { fileURLToPath } from 'node:url';

import { openRoot } from 'libcubby';

import { OTHER_UID, eventually, isPending, linesOf, needsRoot, newHome } from './support.mjs';
import { newRoot, nodeCommand, scratch, start, startNode } from './support.mjs';

const DAEMON = [process.execPath, fileURLToPath(new URL('daemon.mjs', import.meta.url))];

async function listen(t, root, onConnection, options) {
  const server = await root.listen('s', onConnection, options);

  t.after(() => server.close());
  return server;
}

/** Tells each client its process id, and ends when one of them says anything. */
function servePid(cubby) {
  cubby.openRoot('app').listen('s', (client) => {
    client.on('data', () => process.exit()).write(`${process.pid}\n`);
  });
  setTimeout(() => process.exit(), 120_000);
}

test('a client and a server talk over net.Socket', async (t) => {
  const root = newRoot(t);
  const server = await listen(t, root, (client) => client.pipe(client));
  const payload = Buffer.alloc(1 << 20, 'abc');

  for (const socket of [await root.connect('s'), net.connect(root.socketPath('s'))]) {
    assert.ok(socket instanceof net.Socket);
    assert.ok(Buffer.concat(await socket.end(payload).toArray()).equals(payload));
  }
  await assert.rejects(root.listen('s'), { code: 'EAGAIN', reason: 'busy' });
  server.close();
  await once(server, 'close');
  assert.deepEqual(fs.readdirSync(root.path), []);
});

test('allowHalfOpen lets a server answer after the request has ended', async (t) => {
  const root = newRoot(t);
  const answerLate = (client) =>
    client.resume().on('end', () => setTimeout(() => client.end('late'), 5));
  const server = await listen(t, root, answerLate, { allowHalfOpen: true });

  assert.equal(`${await (await root.connect('s')).end().toArray()}`, 'late');
  server.close();
});

test('a path too long for sun_path still serves', async (t) => {
  const parent = `${scratch(t)}/${'d'.repeat(120)}`;

  fs.mkdirSync(parent, 0o700);

  const root = openRoot('app', { parent });
  const server = await listen(t, root, (client) => client.end('hello'));

  assert.throws(() => root.socketPath('s'), { code: 'ENAMETOOLONG' });
  assert.equal(`${await (await root.connect('s')).toArray()}`, 'hello');
  server.close();
});

test('connect tries once, unless it is given time', async (t) => {
  const root = newRoot(t);
  const waiting = root.connect('s', { timeout: Infinity });

  await assert.rejects(root.connect('s'), { code: 'ENOENT', path: `${root.path}/s.sock` });
  await assert.rejects(root.connect('s', { timeout: 5 }), { code: 'ETIMEDOUT' });
  assert.ok(await isPending(waiting));

  const server = await listen(t, root, (client) => client.end() && server.close());

  assert.deepEqual(await (await waiting).toArray(), []);
});

test('an unref-ed server lets the process end, and is tidied away', async (t) => {
  const root = newRoot(t);
  const body = async (cubby) => (await cubby.openRoot('app').listen('s')).unref();

  assert.deepEqual(await startNode(t, body).ended, { status: 0, signal: null, stderr: '' });
  assert.deepEqual(fs.readdirSync(root.path), []);
});

test('a server out of descriptors reports it, and serves once it has some', async (t) => {
  const root = newRoot(t);
  const body = async (cubby) => {
    const { openSync, closeSync } = require('node:fs');
    const server = await cubby.openRoot('app').listen('s', (client) => client.end('served'));
    const hoard = [];

    server.on('error', (error) => hoard.splice(0).forEach(closeSync) ?? console.log(error.code));
    console.log('listening');
    try {
      for (;;) hoard.push(openSync('/dev/null'));
    } catch {
      console.log('full');
    }
  };
  const server = start(t, ['sh', '-c', 'ulimit -n 64 && exec "$@"', 'sh', ...nodeCommand(body)]);

  assert.deepEqual([await server.line(), await server.line()], ['listening', 'full']);
  assert.equal(`${await (await root.connect('s')).toArray()}`, 'served');
  assert.equal(await server.line(), 'EMFILE');
});

test('each end refuses a peer of another uid', needsRoot('a second uid'), async (t) => {
  const root = newRoot(t);
  const parent = scratch(t);
  const body = async (cubby, uid, options) => {
    process.setuid(uid);
    process.on('warning', (warning) => console.log(warning.code));

    const theirs = cubby.openRoot('app', options);

    await theirs.listen('s', (client) => client.end('served'));
    console.log(theirs.socketPath('s'));
    process.stdin.on('data', async () =>
      console.log(`${await (await theirs.connect('s')).toArray()}`),
    );
  };

  fs.chownSync(parent, OTHER_UID, OTHER_UID);

  const server = startNode(t, body, OTHER_UID, { parent });
  const path = await server.line();

  assert.deepEqual(await net.connect(path).toArray(), []);
  assert.equal(await server.line(), 'CUBBY_PEER');
  server.stdin.write('\n');
  assert.equal(await server.line(), 'served');

  fs.chownSync(path, 0, 0);
  fs.renameSync(path, root.socketPath('s'));
  await assert.rejects(root.connect('s'), { code: 'EACCES', reason: 'peer' });
});

for (const activate of [false, true]) {
  test(`racing calls of ensure start one server${activate ? ', activated' : ''}`, async (t) => {
    const root = newRoot(t);
    const ensure = () => root.ensure('s', nodeCommand(servePid), { activate });
    const sockets = await Promise.all(Array.from({ length: 8 }, ensure));
    const pids = await Promise.all(sockets.map((socket) => linesOf(socket)()));

    sockets[0].write('stop');
    await eventually(() => !fs.existsSync(`${root.path}/s.server`));
    assert.match(pids[0], /^\d+$/);
    assert.equal(new Set(pids).size, 1);
  });
}

test('ensure says how a server ended before it listened', async (t) => {
  const root = newRoot(t);

  await assert.rejects(root.ensure('s', ['sh', '-c', 'exit 3']), {
    reason: 'server',
    exitStatus: 3,
  });
  await assert.rejects(root.ensure('s', [`${root.path}/none`]), {
    code: 'ENOENT',
    exitStatus: 127,
  });
  await assert.rejects(root.ensure('s', []), { code: 'EINVAL' });
});

test('the example starts one daemon, asks it and stops it', async (t) => {
  const root = `${newHome(t)}/run/example`;
  const ask = (text) => start(t, [...DAEMON, 'ask', text]).line();
  const answers = await Promise.all(['one', 'two words'].map(ask));
  const second = await start(t, [...DAEMON, 'serve']).ended;
  const last = await ask('stop');
  const pid = Number.parseInt(last, 10);

  await eventually(() => !fs.existsSync(`${root}/daemon.server`));
  assert.deepEqual([...answers, last], [`${pid} one`, `${pid} two words`, `${pid} stop`]);
  assert.equal(second.status, 75);
  assert.match(second.stderr, /another server/);
});

test('the example serves $CUBBY_APP, and outlives a client that hangs up', async (t) => {
  newHome(t);

  const root = openRoot('mine');
  const server = start(t, [...DAEMON, 'serve'], { env: { ...process.env, CUBBY_APP: 'mine' } });
  const rude = await root.connect('daemon', { timeout: Infinity });

  rude.write('a\n'.repeat(1000), () => rude.destroy());
  await once(rude, 'close');

  const socket = await root.connect('daemon');

  socket.write('b\nstop\n');
  assert.equal((await socket.toArray()).join(''), `${server.pid} b\n${server.pid} stop\n`);
  assert.equal((await server.ended).status, 0);
});
