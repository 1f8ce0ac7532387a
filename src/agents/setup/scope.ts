// Where setup writes: into one project, or into the user's own configuration.
import { realpathSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { contains } from '../../util/paths';
import { HOSTS } from '../hosts/all';
import type { Host, HostFiles, Level } from '../hosts/host';
import { followLinks } from './hostFiles';
import type { Machine } from './machine';

/** Without `root`, all of the user's projects. */
export interface Target {
  root?: string;
  /** The folder that the user has open, which may lie below `root`. */
  opened?: string;
}

export interface Scope {
  level: Level;
  /** The folders that stay, even when empty. */
  tops: string[];
  /** The host, with its files named as they are here. */
  place(host: Host): Host;
  /** How a path on this machine is written beside this scope's files. */
  nameOf(path: string): string;
  pathOf(file: string): string;
  /** Throws a phrase that says why the file cannot be reached. */
  realPathOf(file: string): string;
}

function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}

function projectScope(given: string, opened: string = given): Scope {
  const root = realpathSync(given);
  const below = contains(given, opened) ? slashed(relative(given, opened)) : '';
  const pathOf = (file: string): string => join(root, file);
  return {
    level: 'project',
    tops: [root, pathOf(below)],
    place(host: Host): Host {
      const { mcp, hooks, skills, readsOpenedFolder } = host;
      if (!readsOpenedFolder || below === '') return host;
      return withFiles(host, { mcp: mcp.file, hooks: hooks.file, skills }, (file) => `${below}/${file}`);
    },
    nameOf: (path) => path,
    pathOf,
    // A cloned repository can hold a link to anywhere.
    realPathOf: (file) => followLinks(pathOf(file), root),
  };
}

/** The folder to which the user has moved a host's files. */
export function movedFolder({ user: { variable } }: Host, { env }: Machine): string | undefined {
  const value = variable && env[variable];
  return value ? resolve(value) : undefined;
}

function userScope(machine: Machine): Scope {
  const home = resolve(machine.home);
  const nameOf = (path: string): string =>
    contains(home, path) ? `~/${slashed(relative(home, path))}` : resolve(path);
  const pathOf = (file: string): string => (file.startsWith('~/') ? join(home, file.slice(2)) : file);
  return {
    level: 'user',
    tops: [home, ...HOSTS.flatMap((host) => movedFolder(host, machine) ?? [])],
    place: (host) => withFiles(host, host.user.files(home, movedFolder(host, machine)), nameOf),
    nameOf,
    pathOf,
    // The user's own links may lead anywhere, such as into a repository of dotfiles.
    realPathOf: (file) => followLinks(pathOf(file)),
  };
}

function withFiles(host: Host, { mcp, hooks, skills }: HostFiles, nameOf: (file: string) => string): Host {
  return {
    ...host,
    skills: nameOf(skills),
    mcp: { ...host.mcp, file: nameOf(mcp) },
    hooks: { ...host.hooks, file: nameOf(hooks), personalFile: undefined },
  };
}

export function scopeOf({ root, opened }: Target, machine: Machine): Scope {
  return root === undefined ? userScope(machine) : projectScope(root, opened);
}
