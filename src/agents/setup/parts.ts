// The things that setup puts into a host's files, each with the way to take it out again.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parseTree, type JSONPath, type ParseError } from 'jsonc-parser';
import { invalid } from '../../util/errors';
import { unlessItFails } from '../../util/fs';
import { isObject, type JsonObject } from '../../util/json';
import { fieldsOf, listOf } from '../../util/lenient';
import { BLOCK_EDITS, type Host, type Launch } from '../hosts/host';
import { JsonText } from './jsonText';
import { readTable, withoutKey, withoutTable, withTable } from './tomlText';

const SERVER = 'decisions';
const JSON_SERVER = ['mcpServers', SERVER];
const TOML_SERVER = ['mcp_servers', SERVER];
const ALLOW_RULES = ['permissions', 'allow'];
const CLARIFY_SKILL = 'decision-clarify';
const SKILL_MARK =
  '<!-- "decision-panel setup" keeps this file up to date. Delete this line to keep your own edits. -->';

export const SKILLS = 'media/skills';

/** Undefined text is a file that does not exist. Both functions throw a phrase that says why the file is left alone. */
export interface Part {
  file: string;
  kind: 'MCP server' | 'hooks' | 'skill';
  /** Throws if the host could not parse this text, which may start with a byte-order mark. */
  check?(text: string): void;
  add(text: string | undefined): string;
  remove(text: string): string | undefined;
}

function jsonOf(text: string | undefined): JsonText {
  return new JsonText(text?.trim() ? text : '{}\n');
}

/** A file that held nothing but our entries goes with them. */
function unlessEmpty(json: JsonText, preamble: JsonObject = {}): string | undefined {
  return json.text.replace(/\s/g, '') === JSON.stringify(preamble) ? undefined : json.text;
}

function isOurServer(entry: unknown): boolean {
  const words = isObject(entry) ? [entry.command, ...listOf(entry.args)] : [];
  return words.includes('mcp') && words.join(' ').includes('decision-panel');
}

function requireFreeName(entry: unknown): void {
  if (entry !== undefined && !isOurServer(entry))
    throw invalid(`already has another server named "${SERVER}". Rename that one`);
}

function tomlServer(file: string, entry: JsonObject, dropped?: string): Part {
  const path = TOML_SERVER;
  return {
    file,
    kind: 'MCP server',
    add(text: string = ''): string {
      requireFreeName(readTable(text, path));
      return withTable(dropped ? withoutKey(text, path, dropped) : text, path, entry);
    },
    remove: (text) => (isOurServer(readTable(text, path)) ? withoutTable(text, path) || undefined : text),
  };
}

/** Sets each field on its own, so that what the user has added beside them stays. */
function merge(json: JsonText, path: string[], value: unknown): void {
  if (!isObject(value) || !isObject(json.get(path))) return json.set(path, value);
  for (const [key, field] of Object.entries(value)) merge(json, [...path, key], field);
}

function jsonServer(file: string, entry: JsonObject, dropped?: string): Part {
  const path = JSON_SERVER;
  return {
    file,
    kind: 'MCP server',
    add(text: string | undefined): string {
      const json = jsonOf(text);
      requireFreeName(json.get(path));
      merge(json, path, entry);
      if (dropped) json.remove([...path, dropped]);
      return json.text;
    },
    remove(text: string): string | undefined {
      const json = jsonOf(text);
      if (!isOurServer(json.get(path))) return text;
      json.remove(path);
      json.prune(path.slice(0, -1));
      return unlessEmpty(json);
    },
  };
}

function requireReadable({ name, mcp: { refuses = [] } }: Host, text: string): void {
  const body = text.replace(/^\ufeff/, '');
  if (refuses.includes('byte-order mark') && body !== text)
    throw invalid(`starts with a byte-order mark, which ${name} cannot read. Save it as UTF-8 without one`);
  if (!refuses.includes('comments')) return;
  const errors: ParseError[] = [];
  parseTree(jsonOf(body).text, errors, { disallowComments: true });
  if (!errors[0]) return;
  const line = body.slice(0, errors[0].offset).split('\n').length;
  throw invalid(`has a comment or a trailing comma near line ${line}, which ${name} cannot read. Take it out`);
}

/** Without `allowTools`, the permission stays as it is. */
export function serverPart(host: Host, launch: Launch, allowTools?: boolean): Part {
  const { mcp, permission } = host;
  const { field, value } = permission && 'field' in permission ? permission : {};
  const entry = { ...mcp.entry(launch), ...(field && allowTools && { [field]: value }) };
  const server = mcp.file.endsWith('.toml') ? tomlServer : jsonServer;
  const part = server(mcp.file, entry, allowTools === false ? field : undefined);
  return { ...part, check: (text) => requireReadable(host, text) };
}

interface OurHook {
  event: string;
  /** The whole entry, or only our handler where the user has put others beside it. */
  path: JSONPath;
  value: unknown;
}

function ourHooks(json: JsonText, host: Host): OurHook[] {
  const pattern = new RegExp(`decision-panel(\\.cmd)?['"]? hook ${host.id}\\b`);
  const isOurs = (handler: unknown): boolean =>
    isObject(handler) && pattern.test([handler.command, handler.bash, handler.powershell].join(' '));
  return Object.entries(fieldsOf(json.get(['hooks']))).flatMap(([event, entries]) =>
    listOf(entries).flatMap((entry, index) => {
      const path = ['hooks', event, index];
      const handlers = listOf(fieldsOf(entry).hooks);
      if (isOurs(entry) || (handlers.length > 0 && handlers.every(isOurs))) return [{ event, path, value: entry }];
      return handlers.flatMap((value, at) => (isOurs(value) ? { event, path: [...path, 'hooks', at], value } : []));
    }),
  );
}

/** Leaves exactly the wanted hooks of ours in the file. One that is already right stays where it is. */
function setHooks(json: JsonText, host: Host, wanted: Record<string, JsonObject[]>): void {
  const missing = Object.entries(wanted).flatMap(([event, values]) => values.map((value) => [event, value] as const));
  const found = ourHooks(json, host).reverse();
  for (const { event, path, value } of found) {
    const at = missing.findIndex((candidate) => isDeepStrictEqual(candidate, [event, value]));
    if (at === -1) json.remove(path);
    else missing.splice(at, 1);
  }
  for (const [event, value] of missing) json.append(['hooks', event], value);
  for (const { event } of found) json.prune(['hooks', event]);
}

export function hookFiles({ hooks: { file, personalFile } }: Host): string[] {
  return personalFile === undefined ? [file] : [file, personalFile];
}

/** A rule is the user's own choice, so it goes into the file that is not committed. */
function ruleFile({ hooks }: Host): string {
  return hooks.personalFile ?? hooks.file;
}

function setRule(json: JsonText, rule: string, wanted: boolean): void {
  const at = listOf(json.get(ALLOW_RULES)).indexOf(rule);
  if (wanted && at === -1) json.append(ALLOW_RULES, rule);
  if (wanted || at === -1) return;
  json.remove([...ALLOW_RULES, at]);
  json.prune(ALLOW_RULES);
}

export function hookParts(host: Host, launch: Launch, blockEdits: boolean, allowTools?: boolean): Part[] {
  const { hooks, permission } = host;
  const { preamble = {} } = hooks;
  return hookFiles(host).map((file) => {
    const rule = permission && 'rule' in permission && file === ruleFile(host) ? permission.rule : undefined;
    return {
      file,
      kind: 'hooks',
      add(text: string | undefined): string {
        const json = jsonOf(text);
        for (const [key, value] of Object.entries(preamble)) if (json.get([key]) === undefined) json.set([key], value);
        setHooks(json, host, hooks.entries(launch, blockEdits));
        if (rule && allowTools !== undefined) setRule(json, rule, allowTools);
        return json.text;
      },
      remove(text: string): string | undefined {
        const json = jsonOf(text);
        if (ourHooks(json, host).length === 0) return text;
        if (rule) setRule(json, rule, false);
        setHooks(json, host, {});
        return unlessEmpty(json, preamble);
      },
    };
  });
}

export interface Connection {
  connected: boolean;
  blocksEdits: boolean;
  allowsTools: boolean;
  /** Whether its hooks name the launcher, and not the program on PATH. */
  usesLauncher: boolean;
}

type Read = (file: string) => string | undefined;

function allowsTools(host: Host, read: Read): boolean {
  const { permission, mcp } = host;
  if (!permission) return false;
  if ('rule' in permission) return listOf(jsonOf(read(ruleFile(host))).get(ALLOW_RULES)).includes(permission.rule);
  const text = read(mcp.file) ?? '';
  const entry = mcp.file.endsWith('.toml') ? readTable(text, TOML_SERVER) : jsonOf(text).get(JSON_SERVER);
  return isObject(entry) && entry[permission.field] === permission.value;
}

/** Judged by the hooks, because hosts share their other files. A file that cannot be read is left for a plan to report. */
export function connectionIn(host: Host, read: Read): Connection {
  const found = hookFiles(host).map((file) => unlessItFails(() => ourHooks(jsonOf(read(file)), host)) ?? []);
  const hooks = found.find(({ length }) => length > 0);
  const text = JSON.stringify(hooks ?? []);
  return {
    connected: hooks !== undefined,
    blocksEdits: text.includes(BLOCK_EDITS),
    allowsTools: hooks !== undefined && unlessItFails(() => allowsTools(host, read)) === true,
    usesLauncher: text.includes('.decision-panel'),
  };
}

export function skillParts(host: Host, packageRoot: string): Part[] {
  const names = readdirSync(join(packageRoot, SKILLS)).filter(
    (name) => !name.startsWith('.') && (name !== CLARIFY_SKILL || host.parsesBlocks === true),
  );
  const plain = (text: string): string => text.replaceAll('\r\n', '\n');
  return names.sort().map((name) => ({
    file: `${host.skills}/${name}/SKILL.md`,
    kind: 'skill',
    add(text: string | undefined): string {
      const skill = `${plain(readFileSync(join(packageRoot, SKILLS, name, 'SKILL.md'), 'utf8'))}\n${SKILL_MARK}\n`;
      // Git may have checked it out with other line ends.
      return text !== undefined && (!text.includes(SKILL_MARK) || plain(text) === skill) ? text : skill;
    },
    remove: (text) => (text.includes(SKILL_MARK) ? undefined : text),
  }));
}
