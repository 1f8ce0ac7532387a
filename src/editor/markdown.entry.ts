// The Markdown parser is a quarter of the extension, and is needed only once the panel is open.
export { renderMarkdown } from './markdown';
