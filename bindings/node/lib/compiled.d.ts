// What requiring an addon gives. The files exist only in a package; addon.js explains the string.
declare module '*.node' {
  const found: import('./native.js').Addon | string;
  export = found;
}
