#!/usr/bin/env node
// A daemon that its clients start and upgrade, and that leaves without losing one.
//   daemon.mjs serve                 answers each line with "PID LINE", until the line "stop"
//   daemon.mjs ask TEXT [VERSION]    prints the answer to TEXT, from a server of that version
//   daemon.mjs stop                  ends a server that ask started
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

import { openRoot } from 'libcubby';

const IDLE_MS = 600_000;

async function serve(root) {
  // After a drain, the process ends by itself once its last client has hung up.
  process.on('SIGTERM', () => server.drain());

  const server = await root.listen('daemon', (client) => {
    const lines = createInterface({ input: client });

    idle.refresh();
    lines.on('error', (error) => console.error(`daemon: lost a client: ${error.message}`));
    lines.on('line', (line) => {
      // Closing first means that whoever has the answer cannot reach this server again.
      if (line === 'stop') server.close();
      client.write(`${process.pid} ${line}\n`, () => line === 'stop' && process.exit());
    });
  });
  const idle = setTimeout(() => server.drain(), IDLE_MS).unref();
}

async function ask(root, text, serverVersion) {
  const command = [process.execPath, fileURLToPath(import.meta.url), 'serve'];
  const socket = await root.ensure('daemon', command, { serverVersion, cwd: '/', timeout: 30_000 });

  socket.write(`${text}\n`);
  for await (const answer of createInterface({ input: socket })) {
    console.log(answer);
    socket.destroy();
    return;
  }
  throw new Error('the server hung up without an answer');
}

const [verb, ...operands] = process.argv.slice(2);
const app = process.env.CUBBY_APP || 'example';

try {
  if (verb === 'serve' && operands.length === 0) {
    await serve(openRoot(app));
  } else if (verb === 'ask' && [1, 2].includes(operands.length)) {
    await ask(openRoot(app), ...operands);
  } else if (verb === 'stop' && operands.length === 0) {
    await openRoot(app).stop('daemon');
  } else {
    console.error('usage: daemon.mjs serve | ask TEXT [VERSION] | stop');
    process.exitCode = 2;
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = error.reason === 'busy' ? 75 : 1;
}
