// Serving, connecting and starting a server, and the example that does all three.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import test from 'node:test';
import { fileURLToPath } from 'node:url';

import { openRoot } from 'libcubby';

import { OTHER_UID, RUNTIME, eventually, isPending, linesOf, needsRoot } from './support.mjs';
import { commandFor, newHome, newRoot, nodeCommand, scratch, sourceOf } from './support.mjs';
import { start, startNode } from './support.mjs';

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

test('what a listener throws is uncaught, and the server carries on', async (t) => {
  const root = newRoot(t);
  const server = startNode(t, (cubby) => {
    process.on('uncaughtException', (error) => console.log(error.message));
    cubby.openRoot('app').listen('s', (client) => {
      client.end();
      throw new Error('mine');
    });
  });

  for (let client = 0; client < 2; client++) {
    await (await root.connect('s', { timeout: Infinity })).toArray();
    assert.equal(await server.line(), 'mine');
  }
});

test('an HTTP server takes the sockets', async (t) => {
  const root = newRoot(t);
  const web = http.createServer((request, response) => response.end(`at ${request.url}`));
  const server = await listen(t, root, (socket) => web.emit('connection', socket));
  const socket = await root.connect('s');

  socket.write('GET /here HTTP/1.1\r\nHost: s\r\nConnection: close\r\n\r\n');
  assert.match((await socket.toArray()).join(''), /^HTTP\/1.1 200 .*at \/here$/s);
  server.close();
});

test('a started server gets process.env as it is now', async (t) => {
  const root = newRoot(t);

  process.env.CUBBY_TEST_STATUS = '9';
  t.after(() => delete process.env.CUBBY_TEST_STATUS);
  await assert.rejects(root.ensure('s', ['sh', '-c', 'exit $CUBBY_TEST_STATUS']), {
    exitStatus: 9,
  });
});

test('a Bun or Deno that is too old for sockets says so', async (t) => {
  const root = newRoot(t);
  const body = async (cubby) => {
    const own = cubby.openRoot('app');

    for (const call of [own.listen('s'), own.connect('s'), own.ensure('s', ['true'])]) {
      call.catch((error) => console.log(error.code, error.message));
    }
  };

  for (const [name, version] of Object.entries({ bun: '1.3.11', deno: '2.7.14' })) {
    const value = JSON.stringify({ ...process.versions, [name]: version });
    const pretend = `Object.defineProperty(process, 'versions', { value: ${value} });`;
    const sentence = RegExp(`^ERR_CUBBY_UNSUPPORTED .* ${name} .*${version}$`, 'i');
    const child = start(t, commandFor(pretend + sourceOf(body, [])));

    for (let call = 0; call < 3; call++) assert.match(await child.line(), sentence);
  }
  assert.deepEqual(fs.readdirSync(root.path), []);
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

test('ensure refuses an empty command', async (t) => {
  await assert.rejects(newRoot(t).ensure('s', []), { code: 'EINVAL' });
});

// It starts its server with no flags, and Deno would need them for its permissions.
test('the example starts, asks and stops one daemon', { skip: RUNTIME === 'deno' }, async (t) => {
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
