// Agents' Markdown as HTML that can do nothing: no raw HTML, and no links or images but the project's files.
import MarkdownIt, { type Token } from 'markdown-it';
import { FILE_MENTION, projectPath, splitFileLink } from '../util/paths';
import { MARKDOWN_LENGTH } from '../util/sizes';
import { oneLine, stripControls } from '../util/text';
import { escapeHtml, highlighted } from './highlight';

type IsFile = (path: string) => boolean;
/** The key under which the page is sent an image, if the path is one in the project. */
type ImageKey = (path: string) => string | undefined;

let parser: InstanceType<typeof MarkdownIt> | undefined;

function namesFile(link: string, isFile: IsFile | undefined): boolean {
  const { path, line } = splitFileLink(link);
  if (path.includes(':') || projectPath('/project', path) === undefined) return false;
  return isFile ? isFile(path) : path.includes('/') || line !== undefined;
}

function openAnchor(link: string): string {
  return `<a href="#" data-file="${escapeHtml(link)}">`;
}

function linkMentions(text: string, isFile: IsFile | undefined): string {
  let html = '';
  let done = 0;
  for (const { 0: mention, index } of text.matchAll(FILE_MENTION)) {
    if (!namesFile(mention, isFile)) continue;
    html += `${escapeHtml(text.slice(done, index))}${openAnchor(mention)}${escapeHtml(mention)}</a>`;
    done = index + mention.length;
  }
  return html + escapeHtml(text.slice(done));
}

function targetOf(token: Token, attribute: string): string {
  return stripControls(parser?.normalizeLinkText(String(token.attrGet(attribute) ?? '')) ?? '');
}

/** Any other image shows where it would have come from. A click on one opens its file. */
function renderImage(token: Token, imageKey: ImageKey | undefined, inLink: boolean): string {
  const [path, alt] = [targetOf(token, 'src'), stripControls(token.content).trim()];
  const key = namesFile(path, () => true) ? imageKey?.(path) : undefined;
  if (key === undefined)
    return escapeHtml(`[image not shown: ${alt ? `${alt} (${oneLine(path, 200)})` : oneLine(path, 200)}]`);
  const image = `<img data-image="${escapeHtml(key)}" alt="${escapeHtml(alt || path)}">`;
  return inLink ? image : `${openAnchor(path)}${image}</a>`;
}

function renderInline(tokens: Token[], isFile: IsFile | undefined, imageKey: ImageKey | undefined): string {
  let link: { target: string; live: boolean; label: string } | undefined;
  const words = (text: string): string => {
    if (!link) return linkMentions(stripControls(text), isFile);
    link.label += text;
    return escapeHtml(stripControls(text));
  };
  const render = (token: Token): string => {
    switch (token.type) {
      case 'text':
        return words(token.content);
      case 'code_inline':
        return `<code>${words(token.content)}</code>`;
      case 'softbreak':
      case 'hardbreak':
        return '<br>';
      case 'image':
        return renderImage(token, imageKey, link?.live === true);
      case 'link_open': {
        const target = targetOf(token, 'href');
        link = { target, live: namesFile(target, isFile), label: '' };
        return link.live ? openAnchor(target) : '';
      }
      case 'link_close': {
        const { target = '', live = false, label = '' } = link ?? {};
        link = undefined;
        if (live) return label.trim() === '' ? `${escapeHtml(target)}</a>` : '</a>';
        // Any other link shows where it would have led, and leads nowhere.
        return label === target ? '' : ` (${escapeHtml(target)})`;
      }
      default:
        return tagOf(token);
    }
  };
  return tokens.map(render).join('');
}

/** Tags come from the parser's own rules, and lose their attributes. Headings would upset the page's outline. */
function tagOf({ tag, nesting, hidden }: Token): string {
  if (hidden || tag === '') return '';
  if (/^h\d$/.test(tag)) return nesting === 1 ? '<p><strong>' : '</strong></p>';
  return nesting === -1 ? `</${tag}>` : `<${tag}>`;
}

/** A file becomes `<a href="#" data-file="src/a.ts:40">`. Given `isFile`, only those that exist do. */
export function renderMarkdown(text: string, isFile?: IsFile, imageKey?: ImageKey): string {
  parser ??= new MarkdownIt({ html: false, linkify: false, maxNesting: 20 });
  const blocks = parser.parse(text.slice(0, MARKDOWN_LENGTH), {}).map((token, index, tokens) => {
    // A comparison's empty corner heads nothing.
    if (token.tag === 'th' && tokens[index + token.nesting]?.content === '')
      return token.nesting === 1 ? '<td>' : '</td>';
    if (token.type === 'inline') return renderInline(token.children ?? [], isFile, imageKey);
    if (token.type === 'fence' || token.type === 'code_block')
      return `<pre><code>${highlighted(stripControls(token.content), token.info)}</code></pre>`;
    if (token.type === 'ordered_list_open') return `<ol start="${Number(token.attrGet('start') ?? 1)}">`;
    return tagOf(token);
  });
  const rest = text.slice(MARKDOWN_LENGTH);
  return blocks.join('') + (rest && `<pre>${escapeHtml(stripControls(rest))}</pre>`);
}
