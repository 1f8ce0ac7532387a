// Edits JSON text and leaves the rest of it as it was, byte for byte. jsonc-parser's own `modify` reformats the
// neighbours of an edit, and drops their comments when it removes something.
import { createScanner, findNodeAtLocation, getNodeValue, parseTree, type JSONPath, type Node } from 'jsonc-parser';
import { isDeepStrictEqual } from 'node:util';
import { invalid } from '../../util/errors';
import { parseJson } from '../../util/json';

export class JsonText {
  private readonly newline: string;
  private readonly step: string;

  constructor(public text: string) {
    parseJson(text);
    if (this.node([])?.type !== 'object') throw invalid('is not a JSON object');
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
    this.step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  }

  get(path: JSONPath): unknown {
    const node = this.node(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** Makes the objects on the way. */
  set(path: string[], value: unknown): void {
    const [node, parent, key] = [this.node(path), this.node(path.slice(0, -1)), path.at(-1) ?? ''];
    if (node) {
      if (!isDeepStrictEqual(this.get(path), value))
        this.splice(node.offset, end(node), this.format(value, this.indentAt(node.offset)));
    } else if (!parent) {
      this.set(path.slice(0, -1), { [key]: value });
    } else if (parent.type === 'object') {
      this.insert(parent, `${JSON.stringify(key)}: `, value);
    } else {
      throw invalid(`has a "${path.slice(0, -1).join('.')}" that is not an object`);
    }
  }

  append(path: string[], value: unknown): void {
    const array = this.node(path);
    if (!array) this.set(path, [value]);
    else if (array.type === 'array') this.insert(array, '', value);
    else throw invalid(`has a "${path.join('.')}" that is not an array`);
  }

  remove(path: JSONPath): void {
    const value = this.node(path);
    const member = value?.parent?.type === 'property' ? value.parent : value;
    const container = member?.parent;
    if (!member || !container) return;
    const previous = container.children?.[container.children.indexOf(member) - 1];
    const comma = this.commaAfter(member);
    if (comma !== undefined) this.splice(comma, comma + 1, '');
    const before = this.text.slice(0, member.offset);
    const endsLine = /^[ \t]*\r?\n/.test(this.text.slice(end(member)));
    // The line break before it may be what ends a comment.
    const start = (endsLine ? before.trimEnd() : before.replace(/(?<![ \t])[ \t]+$/, '')).length;
    this.splice(start, end(member), '');
    const separator = comma === undefined && previous ? this.commaAfter(previous) : undefined;
    if (separator !== undefined) this.splice(separator, separator + 1, '');
  }

  /** Removes the value, and then each one around it, for as long as they hold nothing, not even a comment. */
  prune(path: JSONPath): void {
    const node = this.node(path);
    if (path.length === 0 || !node || !/^[[{]\s*[\]}]$/.test(this.text.slice(node.offset, end(node)))) return;
    this.remove(path);
    this.prune(path.slice(0, -1));
  }

  private insert(container: Node, prefix: string, value: unknown): void {
    const last = container.children?.at(-1);
    const close = end(container) - 1;
    const at = this.text.slice(0, close).trimEnd().length;
    const outer = this.indentAt(container.offset);
    const closesOnOwnLine = this.text.slice(at, close).includes('\n');
    const trailingComma = last && this.commaAfter(last) !== undefined ? ',' : '';
    if (last && !closesOnOwnLine) {
      this.splice(at, at, ` ${prefix}${JSON.stringify(value)}${trailingComma}`);
    } else {
      const indent = (last && this.indentAt(last.offset)) || outer + this.step;
      const line = `${this.newline}${indent}${prefix}${this.format(value, indent)}${trailingComma}`;
      this.splice(at, closesOnOwnLine ? at : close, closesOnOwnLine ? line : line + this.newline + outer);
    }
    if (last && !trailingComma) this.splice(end(last), end(last), ',');
  }

  private node(path: JSONPath): Node | undefined {
    const root = parseTree(this.text, [], { allowTrailingComma: true });
    return root && findNodeAtLocation(root, path);
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(end(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }

  private format(value: unknown, indent: string): string {
    return JSON.stringify(value, null, this.step).replaceAll('\n', this.newline + indent);
  }

  private splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
  }
}

function end({ offset, length }: Node): number {
  return offset + length;
}
