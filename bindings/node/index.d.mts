import * as cubby from './index.js';

export * from './index.js';
export default cubby;
