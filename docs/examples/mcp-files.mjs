// An MCP file server on standard input and output. Its tools cannot reach outside one directory,
// even while other programs change it.
//
//   npm install libcubby @modelcontextprotocol/sdk zod
//   node mcp-files.mjs /srv/workspace
import { realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative } from 'node:path';

import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createPolicy } from 'libcubby';
import { z } from 'zod';

const MOST_BYTES = 1 << 20;
const MOST_PATHS = 1000;

if (process.argv.length !== 3) {
  console.error('usage: node mcp-files.mjs DIRECTORY');
  process.exit(2);
}

const root = realpathSync(process.argv[2]);
const policy = createPolicy({
  allow: [root],
  denyGlob: ['.env', '*.pem'],
  // Git runs what its hooks and its configuration name.
  readOnlyGlob: ['.git'],
});
const workspace = policy.openDirSync('.', { followSymlinks: true });
const server = new McpServer({ name: 'cubby-files', version: '1.0.0' });

// Models often give absolute paths. One that lies outside becomes "../x", which cubby refuses.
const fromRoot = (given) => (isAbsolute(given) ? relative(root, given) || '.' : given);
const path = z.string().transform(fromRoot);

// Calls run in turn, so that two edits cannot undo each other and each warning has one owner.
let lastCall = Promise.resolve();

// The model hears of warnings too. The SDK turns what is thrown into a result with isError.
async function answer(run, input) {
  const warnings = [];
  const note = ({ name, message }) => name === 'CubbyWarning' && warnings.push(message);

  process.on('warning', note);
  try {
    const text = (await run(input)) ?? 'done';

    await new Promise(setImmediate);
    return { content: [text, ...warnings].map((each) => ({ type: 'text', text: each })) };
  } finally {
    process.off('warning', note);
  }
}

function tool(name, description, inputSchema, run) {
  server.registerTool(name, { description, inputSchema }, (input) => {
    const call = lastCall.then(() => answer(run, input));

    lastCall = call.catch(() => {});
    return call;
  });
}

// Bytes that are not UTF-8 are refused, since an edit would not write them back.
async function readText(file) {
  const bytes = await workspace.readFile(file, { maxBytes: MOST_BYTES });

  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
}

tool('read_file', 'Read a text file.', { path }, (input) => readText(input.path));

tool('write_file', 'Create or replace a file.', { path, text: z.string() }, async (input) => {
  if (dirname(input.path) !== '.') {
    await workspace.mkdir(dirname(input.path), { recursive: true, mode: 0o777 });
  }
  await workspace.writeFile(input.path, input.text, { edit: true });
});

tool(
  'edit_file',
  'Replace a piece of text that occurs once in a file.',
  { path, before: z.string().min(1), after: z.string() },
  async (input) => {
    const parts = (await readText(input.path)).split(input.before);

    if (parts.length !== 2) throw new Error(`the text occurs ${parts.length - 1} times, not once`);
    await workspace.writeFile(input.path, parts.join(input.after), { edit: true });
  },
);

tool(
  'find_files',
  'List the paths beneath a directory that match a gitignore pattern, as JSON.',
  { path: path.default('.'), glob: z.string().optional() },
  async (input) => {
    const paths = [];

    for await (const found of workspace.find(input.path, { glob: input.glob })) {
      if (paths.push(found) > MOST_PATHS) throw new Error(`over ${MOST_PATHS} paths match`);
    }
    return JSON.stringify(paths.sort());
  },
);

tool('move', 'Rename a file or a directory, replacing nothing.', { path, to: path }, (input) =>
  workspace.rename(input.path, input.to, { replace: false }),
);

tool('remove', 'Remove a file or a whole directory.', { path }, (input) =>
  workspace.removeTree(input.path),
);

await server.connect(new StdioServerTransport());
