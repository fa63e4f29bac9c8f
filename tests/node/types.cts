// Compiled against the installed package, never run: the published types, from CommonJS.
import cubby = require('libcubby');

const lock: cubby.Lock = cubby.openRoot('app').lockSync('n', { timeout: 5 });

// @ts-expect-error: it is read-only
lock.ownerDied = true;
