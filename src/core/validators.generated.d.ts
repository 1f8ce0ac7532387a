import type { Validator } from '../util/schema';

/** Compiled by Ajv at build time, from the schemas that scripts/lib/generate.mjs gathers. */
declare const validators: Record<string, Validator | undefined>;
export default validators;
