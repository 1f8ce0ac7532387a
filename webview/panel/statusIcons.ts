export const STATUS_ICONS = { open: 'circle-large-outline', answered: 'check', closed: 'circle-slash' };
