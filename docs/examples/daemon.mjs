#!/usr/bin/env node
// A single-instance daemon that its first client starts.
//   daemon.mjs serve       answers each line with "PID LINE", until the line "stop"
//   daemon.mjs ask TEXT    prints the answer to TEXT, starting a server if there is none
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

import { openRoot } from 'libcubby';

async function serve(root) {
  const server = await root.listen('daemon', (client) => {
    const lines = createInterface({ input: client });

    lines.on('error', (error) => console.error(`daemon: lost a client: ${error.message}`));
    lines.on('line', (line) => {
      // Closing first means that whoever has the answer cannot reach this server again.
      if (line === 'stop') server.close();
      client.write(`${process.pid} ${line}\n`, () => line === 'stop' && process.exit());
    });
  });
}

async function ask(root, text) {
  const command = [process.execPath, fileURLToPath(import.meta.url), 'serve'];
  const socket = await root.ensure('daemon', command, { timeout: 30_000 });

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
  } else if (verb === 'ask' && operands.length === 1) {
    await ask(openRoot(app), operands[0]);
  } else {
    console.error('usage: daemon.mjs serve | daemon.mjs ask TEXT');
    process.exitCode = 2;
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = error.reason === 'busy' ? 75 : 1;
}
