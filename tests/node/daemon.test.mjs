// A server's life, as far as it is particular to Node. tests/scenarios has the rest.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import test from 'node:test';

import { needsNode, newRoot, nodeCommand, start } from './support.mjs';

test('a drain serves the clients that are queued, and then closes', async (t) => {
  const root = newRoot(t);
  const server = await root.listen('s', (client) => client.end('served'));
  const queued = [root.connect('s'), root.connect('s'), root.connect('s')];
  const closed = once(server, 'close');

  server.drain();
  await assert.rejects(root.connect('s'), { code: 'ENOENT' });
  for (const socket of await Promise.all(queued)) {
    assert.equal(`${await socket.toArray()}`, 'served');
  }
  await closed;
  assert.deepEqual(fs.readdirSync(root.path), []);
});

test('a server whose root is removed says so, and closes', async (t) => {
  const root = newRoot(t);
  const server = await root.listen('s');
  const closed = new Promise((resolve) => server.on('close', resolve));

  fs.rmSync(root.path, { recursive: true });

  const [error] = await once(server, 'error');

  assert.equal(error.code, 'ESTALE');
  await closed;
});

test('a burst beyond the descriptors only draws a warning', needsNode('ulimit'), async (t) => {
  const root = newRoot(t);
  const body = async (cubby) => {
    process.on('warning', (warning) => console.log(warning.message));
    await cubby.openRoot('app').listen('s', (client) => client.on('error', () => {}).pipe(client));
    console.log('listening');
  };
  const server = start(t, ['sh', '-c', 'ulimit -n 64 && exec "$@"', 'sh', ...nodeCommand(body)]);

  assert.equal(await server.line(), 'listening');

  const burst = await Promise.all(Array.from({ length: 100 }, () => root.connect('s')));

  assert.match(await server.line(), /EMFILE/);
  for (const answer of await Promise.all(burst.map((socket) => socket.end('hi').toArray()))) {
    assert.equal(`${answer}`, 'hi');
  }
});

test('a wrong setting for the server is refused', async (t) => {
  const root = newRoot(t);
  const ensure = (options) => root.ensure('s', ['true'], options);

  await assert.rejects(ensure({ env: { 'A=B': 'c' } }), { code: 'ERR_INVALID_ARG_VALUE' });
  await assert.rejects(ensure({ env: { A: 1 } }), { code: 'ERR_INVALID_ARG_TYPE' });
  await assert.rejects(ensure({ env: ['A=1'] }), { code: 'ERR_INVALID_ARG_TYPE' });
  await assert.rejects(ensure({ serverVersion: '' }), { code: 'EINVAL' });
  await assert.rejects(root.stop('s', { grace: -1 }), { code: 'ERR_OUT_OF_RANGE' });
  assert.deepEqual(fs.readdirSync(root.path), []);
});
