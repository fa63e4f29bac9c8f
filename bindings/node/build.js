// Compiles the addon and the `cubby` command into build/, where they take the place of the prebuilt
// ones. It needs a C compiler and Node's headers, and no network. CC, CPPFLAGS, CFLAGS, LDFLAGS and
// PKG_CONFIG are honoured.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const BUILD = path.join(__dirname, 'build');

/** @param {string | undefined} text */
function words(text) {
  return (text ?? '').split(/\s+/).filter(Boolean);
}

/** The directory that holds include/, lib/, cli/ and bindings/, in a package or in a checkout. */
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
  return ['-isystem', found];
}

/** What the other libraries need, when compiling and when linking. */
function systemFlags() {
  const bsd = process.platform === 'darwin' || process.platform === 'freebsd' ? [] : ['bsd', 'md'];
  const names = ['utf8proc', ...bsd];

  /** @param {string} option @param {string[]} fallback */
  const ask = (option, fallback) => {
    const query = [option, ...names.map((name) => `lib${name}`)];
    const answer = spawnSync(process.env.PKG_CONFIG || 'pkg-config', query, { encoding: 'utf8' });

    return answer.status === 0 ? words(answer.stdout) : fallback;
  };
  const cflags = ask('--cflags', []);
  const plain = names.map((name) => `-l${name}`);
  const libs = ask('--libs', plain);

  if (process.platform === 'darwin') cflags.push('-D_DARWIN_C_SOURCE');
  if (process.platform === 'freebsd') libs.push('-lmd');
  return { cflags, libs };
}

// nodelete: Node unloads an addon with its last worker, while the addon's code may still run.
const ADDON_FLAGS =
  process.platform === 'darwin'
    ? ['-bundle', '-undefined', 'dynamic_lookup']
    : ['-shared', '-pthread', '-Wl,-z,nodelete,-z,now'];

/** @param {string} directory @returns {string[]} */
function sourcesUnder(directory) {
  return fs.readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const child = path.join(directory, entry.name);

    if (entry.isDirectory()) return entry.name === 'windows' ? [] : sourcesUnder(child);
    return child.endsWith('.c') ? [child] : [];
  });
}

/** @param {string[]} flags */
function runCompiler(flags) {
  const [compiler = 'cc', ...compilerFlags] = words(process.env.CC);
  const { error, status } = spawnSync(compiler, [...compilerFlags, ...flags], { stdio: 'inherit' });

  if (error !== undefined || status !== 0) {
    throw new Error(
      `${compiler} ${error ? `could not run (${error.message})` : 'failed'}; building needs a C ` +
        'compiler, utf8proc and, on Linux, libbsd and libmd ' +
        '(Debian: gcc libc6-dev libbsd-dev libmd-dev libutf8proc-dev)',
    );
  }
}

/** Leaves cubby.node and cubby in `work`. @param {string} work */
function build(work) {
  const { CPPFLAGS, CFLAGS, LDFLAGS } = process.env;
  const library = findLibrary();
  const { cflags, libs } = systemFlags();
  const flags = [
    ...words('-std=c11 -O2 -fPIC -fvisibility=hidden'),
    ...words('-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DNAPI_VERSION=8'),
    ...['include', 'lib', 'cli', 'bindings'].map((name) => `-I${path.join(library, name)}`),
    ...findHeaders(),
    ...cflags,
    ...[CPPFLAGS, CFLAGS].flatMap(words),
  ];
  /** @param {string} directory */
  const compile = (directory) =>
    sourcesUnder(directory)
      .sort()
      .map((source, index) => {
        const object = path.join(work, `${path.basename(directory)}-${index}.o`);

        runCompiler([...flags, '-c', source, '-o', object]);
        return object;
      });
  const common = [...compile(path.join(library, 'lib')), ...libs];
  /** @param {string} name @param {string[]} inputs */
  const link = (name, inputs) =>
    runCompiler([
      ...[CFLAGS, LDFLAGS].flatMap(words),
      ...inputs,
      ...common,
      ...['-o', path.join(work, name)],
    ]);

  link('cubby.node', [...ADDON_FLAGS, ...compile(path.join(__dirname, 'src'))]);
  link('cubby', compile(path.join(library, 'cli')));
}

let work;

try {
  if (process.platform === 'win32') {
    throw new Error('on Windows there is only the prebuilt one, which needs an x64 Node');
  }
  fs.mkdirSync(BUILD, { recursive: true });
  // Build elsewhere, then rename: a running program may have the old addon mapped.
  work = fs.mkdtempSync(path.join(BUILD, 'unfinished-'));
  build(work);
  for (const name of ['cubby', 'cubby.node']) {
    fs.renameSync(path.join(work, name), path.join(BUILD, name));
  }
} catch (error) {
  console.error(`libcubby: cannot build the addon: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
} finally {
  if (work !== undefined) fs.rmSync(work, { recursive: true });
}
