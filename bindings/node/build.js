// Compiles the addon, with the library in it, against the headers of the Node that runs this.
// It needs a C compiler and no network. CC, CPPFLAGS, CFLAGS, LDFLAGS and PKG_CONFIG are honoured.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const ADDON = path.join(__dirname, 'build', 'cubby.node');

/** @param {string | undefined} text */
function words(text) {
  return (text ?? '').split(/\s+/).filter(Boolean);
}

/** The directory that holds include/, lib/ and bindings/, in a package or in a checkout. */
function findLibrary() {
  const found = ['libcubby', '../..']
    .map((directory) => path.join(__dirname, directory))
    .find((directory) => fs.existsSync(path.join(directory, 'include/cubby.h')));

  if (found === undefined) {
    throw new Error(
      "the library's sources are missing; install the tarball that `make npm` writes",
    );
  }
  return found;
}

function findHeaders() {
  const ownPrefix = path.dirname(path.dirname(process.execPath));
  const directories = [process.env.npm_config_nodedir, ownPrefix, '/usr/local', '/usr'].flatMap(
    (prefix) => (prefix ? [path.join(prefix, 'include/node')] : []),
  );
  const found = directories.find((directory) => fs.existsSync(path.join(directory, 'node_api.h')));

  if (found === undefined) {
    throw new Error(
      `node_api.h is in none of ${directories.join(', ')}; install Node's headers ` +
        '(libnode-dev, nodejs-devel), or set npm_config_nodedir to the directory above include/',
    );
  }
  // A Node that uses the system's libuv leaves uv.h to the system too.
  return ['-isystem', found, '-idirafter', path.dirname(found)];
}

function platformFlags() {
  if (process.platform === 'darwin') {
    return ['-D_DARWIN_C_SOURCE', '-bundle', '-undefined', 'dynamic_lookup'];
  }
  // nodelete: Node unloads an addon with its last worker, while libuv may still call back.
  const shared = ['-shared', '-Wl,-z,nodelete,-z,now'];

  if (process.platform === 'freebsd') return [...shared, '-lmd'];

  const query = ['--cflags', '--libs', 'libbsd', 'libmd'];
  const answer = spawnSync(process.env.PKG_CONFIG || 'pkg-config', query, { encoding: 'utf8' });

  return [...shared, ...(answer.status === 0 ? words(answer.stdout) : ['-lbsd', '-lmd'])];
}

/** @param {string} directory @returns {string[]} */
function sourcesUnder(directory) {
  return fs.readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const child = path.join(directory, entry.name);

    if (entry.isDirectory()) return sourcesUnder(child);
    return child.endsWith('.c') ? [child] : [];
  });
}

/** @param {string} output */
function compile(output) {
  const { CC, CPPFLAGS, CFLAGS, LDFLAGS } = process.env;
  const [compiler = 'cc', ...compilerFlags] = words(CC);
  const library = findLibrary();
  const command = [
    ...compilerFlags,
    ...words('-std=c11 -O2 -fPIC -fvisibility=hidden'),
    ...words('-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DNAPI_VERSION=8'),
    ...['include', 'lib', 'bindings'].map((name) => `-I${path.join(library, name)}`),
    ...findHeaders(),
    ...[CPPFLAGS, CFLAGS, LDFLAGS].flatMap(words),
    ...[path.join(__dirname, 'src'), path.join(library, 'lib')].flatMap(sourcesUnder).sort(),
    ...platformFlags(),
    ...['-o', output],
  ];
  const { error, status } = spawnSync(compiler, command, { stdio: 'inherit' });

  if (error !== undefined || status !== 0) {
    throw new Error(
      `${compiler} ${error ? `could not run (${error.message})` : 'failed'}; building needs a C ` +
        'compiler and, on Linux, libbsd and libmd (Debian: gcc libc6-dev libbsd-dev libmd-dev)',
    );
  }
}

// Build under another name, then rename: a running program may have the old addon mapped.
const unfinished = `${ADDON}.${process.pid}`;

try {
  fs.mkdirSync(path.dirname(ADDON), { recursive: true });
  compile(unfinished);
  fs.renameSync(unfinished, ADDON);
} catch (error) {
  console.error(`libcubby: cannot build the addon: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
  if (fs.existsSync(unfinished)) fs.unlinkSync(unfinished);
}
