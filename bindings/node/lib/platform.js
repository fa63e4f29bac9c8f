// Names the platform of this process, as the folders under prebuilds/ are named.
'use strict';

const fs = require('node:fs');

const isWindows = process.platform === 'win32';

/** Which C library this process runs on. Both may be installed, so the disk cannot tell. */
function libc() {
  // Deno reads /proc only with every permission, and its report always names a glibc.
  const deno = /** @type {{ Deno?: { build: { env?: string } } }} */ (globalThis).Deno;

  if (deno !== undefined) return deno.build.env === 'musl' ? 'musl' : 'glibc';
  try {
    const mapped = fs.readFileSync('/proc/self/maps', 'latin1');

    return /\/libc(\.so\.6|-2\.\d+\.so)/.test(mapped) ? 'glibc' : 'musl';
  } catch {
    // /proc is not mounted, or is not permitted. A report says the same, but takes much longer.
    const report = /** @type {{ header?: { glibcVersionRuntime?: string } } | undefined} */ (
      /** @type {unknown} */ (process.report?.getReport())
    );

    return report?.header?.glibcVersionRuntime ? 'glibc' : 'musl';
  }
}

function platform() {
  const name = `${process.platform}-${process.arch}`;

  return process.platform === 'linux' ? `${name}-${libc()}` : name;
}

module.exports = { isWindows, platform };
