import { typedAddress as typed } from '../share.js';

export const typedAddress = typed();
