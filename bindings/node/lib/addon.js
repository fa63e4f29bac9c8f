// Loads the compiled addon, or says how to get one.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

const PACKAGE = path.dirname(__dirname);
const ADDON = path.join(PACKAGE, 'build', 'cubby.node');

/** @returns {import('./native.js').Addon} */
function load() {
  try {
    return require(ADDON);
  } catch (cause) {
    const problem = fs.existsSync(ADDON)
      ? `cannot be loaded (${/** @type {Error} */ (cause).message})`
      : 'has not been built, probably because the package manager skipped install scripts';
    const cure = `run "npm rebuild libcubby", or "node build.js" in ${PACKAGE}`;
    const error = new Error(`libcubby: the addon ${problem}; ${cure}`, { cause });

    throw Object.assign(error, { code: 'ERR_CUBBY_NOT_BUILT' });
  }
}

const addon = load();

module.exports = { addon, constants: addon.constants };
