// The package's exports, which index.d.ts describes.
'use strict';

const { addon } = require('./lib/addon.js');
const { openDir } = require('./lib/dir.js');
const { CubbyError } = require('./lib/errors.js');
const { lockFile, lockFileSync, withFileLock } = require('./lib/file-lock.js');
const { createPolicy } = require('./lib/policy.js');
const { doctor, openRoot } = require('./lib/root.js');

module.exports = {
  openRoot,
  doctor,
  withFileLock,
  lockFile,
  lockFileSync,
  openDir,
  createPolicy,
  CubbyError,
  version: addon.version,
};
