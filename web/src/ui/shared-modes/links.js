export * from '../../modes.js';
