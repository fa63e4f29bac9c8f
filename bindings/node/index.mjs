// One copy of the code serves both module systems.
import cubby from './index.js';

export const { openRoot, doctor, openDir, createPolicy, CubbyError, version } = cubby;
export const { withFileLock, lockFile, lockFileSync } = cubby;
export default cubby;
