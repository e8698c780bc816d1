// What the build turns JSX into. Calls of `h` are shorter than those of the automatic runtime.

export { Fragment, h } from 'preact';
