export const MIB = 1024 * 1024;

/** How deep JSON may be nested. A parser recurses or allocates for every level. */
export const MAX_NESTING = 32;
