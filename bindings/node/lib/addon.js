// Loads the addon, or says how to get one. The `cubby` command lies beside each addon.
'use strict';

const fs = require('node:fs');

const { isWindows, platform } = require('./platform.js');

/** @typedef {import('./native.js').Addon} Addon */

const WINDOWS_ADVICE = 'on Windows there is only the prebuilt one, which needs an x64 Node';

/**
 * Bundlers follow only a literal require, and pass over a missing file only inside a try block.
 *
 * @param {string} folder `build`, or a platform
 * @returns {Addon | string | undefined}
 */
function requireFrom(folder) {
  try {
    switch (folder) {
      case 'build':
        return require('../build/cubby.node');
      case 'darwin-arm64':
        return require('../prebuilds/darwin-arm64/cubby.node');
      case 'darwin-x64':
        return require('../prebuilds/darwin-x64/cubby.node');
      case 'linux-arm64-glibc':
        return require('../prebuilds/linux-arm64-glibc/cubby.node');
      case 'linux-arm64-musl':
        return require('../prebuilds/linux-arm64-musl/cubby.node');
      case 'linux-x64-glibc':
        return require('../prebuilds/linux-x64-glibc/cubby.node');
      case 'linux-x64-musl':
        return require('../prebuilds/linux-x64-musl/cubby.node');
      case 'win32-x64':
        return require('../prebuilds/win32-x64/cubby.node');
      default:
        return undefined;
    }
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Bun's bundles give this error no code. @param {unknown} error */
function isMissing(error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);

  return code === 'MODULE_NOT_FOUND' || /^Cannot (find|require) module /.test(message);
}

/** @param {string} problem @param {unknown} [cause] */
function notBuilt(problem, cause) {
  const message = `libcubby: ${problem}; ${isWindows ? WINDOWS_ADVICE : adviceToBuild()}`;

  return Object.assign(new Error(message, { cause }), { code: 'ERR_CUBBY_NOT_BUILT' });
}

function adviceToBuild() {
  // A bundle has another __dirname, or none.
  const script = typeof __dirname === 'string' ? __dirname.replace(/lib$/, 'build.js') : '';
  const cure =
    script.endsWith('build.js') && fs.existsSync(script)
      ? `run "node ${script}"`
      : 'run "node node_modules/libcubby/build.js" on this platform, and bundle again';

  return `to build it from source, with a C compiler, ${cure}`;
}

/** @param {string} folder @returns {Addon | undefined} */
function loadFrom(folder) {
  try {
    const found = requireFrom(folder);

    // With esbuild's file loader, the require gave the path of a copy, relative to the bundle.
    return typeof found === 'string' ? require(found) : found;
  } catch (cause) {
    throw notBuilt(`the addon cannot be loaded (${/** @type {Error} */ (cause).message})`, cause);
  }
}

/** What build.js made comes first, since it may be there because the prebuilt addon failed. */
function load() {
  const built = loadFrom('build');

  if (built !== undefined) return { addon: built, folder: 'build' };

  const name = platform();
  const prebuilt = loadFrom(name);

  if (prebuilt === undefined) throw notBuilt(`there is no prebuilt addon for ${name}`);
  return { addon: prebuilt, folder: `prebuilds/${name}` };
}

const { addon, folder } = load();

/** The path of the `cubby` that belongs to the addon. A bundle has none. */
function findCommand() {
  if (typeof __dirname !== 'string' || !/^\/.*\/lib$/.test(__dirname)) return undefined;

  const command = __dirname.replace(/lib$/, `${folder}/cubby`);

  return fs.existsSync(command) ? command : undefined;
}

module.exports = { addon, constants: addon.constants, findCommand };
