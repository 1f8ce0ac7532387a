// The files that a tool call reads or edits.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { unlessItFails } from '../../util/fs';
import type { JsonObject } from '../../util/json';

// Of all hosts, since they read each other's hook files and VS Code ignores matchers.
export const EDIT_TOOL =
  /^(edit|multiedit|notebookedit|write|create|delete|replace|apply_patch|write_file|create_file|strreplace|str_replace_editor|(multi_)?replace_string_in_file|insert_edit_into_file|edit_notebook_file)$/i;
const READ_TOOL = /^(read|view|read_file|read_many_files)$/i;
const SHELL_TOOL = /^(bash|powershell|shell|run_shell_command|run_in_terminal)$/i;

const PATH_FIELDS = ['file_path', 'notebook_path', 'path', 'filePath'];
const PATCH_HEADER = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$/gm;
const SHELL_WORD = /"([^"]*)"|'([^']*)'|(?:\\[ ()]|[^\s"'`|&;<>()])+|[|&;\n]/g;
const WORKING_FOLDER = /("?)\$\{?PWD\}?\1\//g;
/** Each word costs a look at the disk, and the agent waits for that. */
const MOST_WORDS = 5000;
const MOST_FILES = 500;
const MOST_ENTERED = 3;

export function touchesFiles(tool: unknown): boolean {
  return typeof tool === 'string' && [EDIT_TOOL, READ_TOOL, SHELL_TOOL].some((kind) => kind.test(tool));
}

function textsIn(...values: unknown[]): string[] {
  return values.flat().filter((value): value is string => typeof value === 'string' && value.trim() !== '');
}

/** The paths in a tool's input, or in a patch. */
export function pathsIn(input: unknown): string[] {
  if (typeof input === 'string') return [...input.matchAll(PATCH_HEADER)].flatMap(([, path]) => path ?? []);
  if (typeof input !== 'object' || input === null) return [];
  const fields = input as JsonObject;
  const nested = [fields.command, fields.input, fields.patch, fields.replacements].flat();
  return [...textsIn(...PATH_FIELDS.map((field) => fields[field])), ...nested.flatMap(pathsIn)];
}

/** What the shell makes of a star in a file's name, as in `src/*.ts`. */
function expanded(path: string): string[] {
  const [start = '', end, ...more] = basename(path).split('*');
  if (end === undefined || more.length > 0) return [path];
  const names = unlessItFails(() => readdirSync(dirname(path))) ?? [];
  const matching = names.filter((name) => name.startsWith(start) && name.endsWith(end));
  return matching.slice(0, MOST_FILES).map((name) => join(dirname(path), name));
}

/** On Windows, a backslash in a word with no slash parts folders. */
function unescaped(word: string): string {
  return word.replace(sep === '/' || word.includes('/') ? /\\(.)/g : /\\( )/g, '$1');
}

/** The words of a command, those of a script that it hands to a shell included, and what separates its parts. */
function wordsOf(command: string): string[] {
  const words = [...command.matchAll(SHELL_WORD)]
    .slice(0, MOST_WORDS)
    .map(([word, double, single]) => double ?? single ?? unescaped(word));
  return words.flatMap((word, index) => (/^-(l?c|Command)$/.test(words[index - 1] ?? '') ? wordsOf(word) : word));
}

function filesAt(path: string): string[] {
  return expanded(path).filter((each) => unlessItFails(() => statSync(each, { throwIfNoEntry: false })?.isFile()));
}

/**
 * Codex reads through its shell alone, and the others often do. So any word that names a file counts. The host's folder
 * may be the one before a `cd` or the one after it, so each word is tried in the likeliest folders first.
 */
function filesNamedBy(command: string, start: string, root: string): string[] {
  const words = wordsOf(command.replace(WORKING_FOLDER, './')).slice(0, MOST_WORDS);
  const bases = [start, ...(words.includes('cd') ? [root] : [])];
  const entered: string[] = [];
  let removes = false;
  return words.flatMap((word, index) => {
    const wasRemoved = removes && /^[^-|&;\n]/.test(word);
    removes = /^(rm|mv)$/.test(word) || (removes && !/^[|&;\n]$/.test(word));
    // Looking at a network share would connect to it.
    if (/^[\\/]{2}/.test(word)) return [];
    const folders = [...new Set([...entered.slice(0, MOST_ENTERED), ...bases])];
    const paths = folders.map((folder) => resolve(folder, word));
    if (words[index - 1] === 'cd') entered.unshift(paths.find((path) => existsSync(path)) ?? start);
    return paths.map(filesAt).find((files) => files.length > 0) ?? (wasRemoved ? paths.slice(0, 1) : []);
  });
}

/** Their full paths. */
export function touchedFiles({ tool_name: tool, tool_input: input, cwd }: JsonObject, root: string): string[] {
  const { command, dir_path: below, workdir, include } = Object(input) as JsonObject;
  const folder = resolve(root, ...textsIn(cwd, below, workdir));
  const isShell = SHELL_TOOL.test(String(tool));
  const named = isShell ? filesNamedBy(textsIn(command).join(' '), folder, root) : textsIn(include);
  return [...new Set([...pathsIn(input), ...named].map((path) => resolve(folder, path)))].slice(0, MOST_FILES);
}
