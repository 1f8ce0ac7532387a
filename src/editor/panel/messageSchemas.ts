export const MESSAGE_SCHEMAS = {};
