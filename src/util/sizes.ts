export const MIB = 1024 * 1024;

/** How deep JSON may be nested. A parser recurses or allocates for every level. */
export const MAX_NESTING = 32;

export const DAY_MS = 24 * 60 * 60 * 1000;

/** How much of a text is read as Markdown. Parsing more would stall whatever draws it, so the rest stays plain. */
export const MARKDOWN_LENGTH = 20_000;
