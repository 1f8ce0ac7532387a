import { expect, test } from 'vitest';
import { asTaskId } from '../../src/core/ids';
import { projectPath } from '../../src/util/paths';

test.each([
  ['/Users/me/my app', '/Users/me/my app/src/a.ts'],
  ['/Users/me/app/', './lib/../src//a.ts'],
  ['/', '/src/a.ts'],
  ['C:\\Work\\App', 'src\\a.ts'],
  ['c:\\Work\\App', 'C:\\work\\app\\src\\a.ts'],
  ['C:\\Work\\App', '/c:/Work/App/src/a.ts'],
  ['C:\\Work\\App', '\\\\?\\C:\\Work\\App\\src\\a.ts'],
  ['C:\\', 'C:\\src\\a.ts'],
  ['\\\\server\\share\\app', '\\\\SERVER\\share\\App\\src\\a.ts'],
])('in %s, %s is src/a.ts', (root, path) => {
  expect(projectPath(root, path)).toBe('src/a.ts');
});

test.each([
  ['/work/app', '/work/app-other/a.ts'],
  ['/work/app', '/work/app/../a.ts'],
  ['/work/app', '/work/APP/a.ts'],
  ['/work/app', 'src/../../a.ts'],
  ['/work/app', '~/.ssh/id'],
  ['/work/app', 'file:///etc/passwd'],
  ['/work/app', './'],
  ['/work/app', 'a\0b'],
  ['C:\\Work\\App', '..\\a.ts'],
  ['C:\\Work\\App', '.. \\a.ts'],
  ['C:\\Work\\App', 'D:\\Work\\App\\a.ts'],
  ['C:\\Work\\App', 'C:a.ts'],
  ['C:\\Work\\App', '\\Windows\\a.ts'],
  ['C:\\Work\\App', '\\\\server\\share\\a.ts'],
])('in %s, %j is no file of the project', (root, path) => {
  expect(projectPath(root, path)).toBeUndefined();
});

test('a task id is a file name that every system can check out', () => {
  const good = ['fix-login', '#42', 'v1.2_b', 'console'];
  const bad = ['CON', 'nul.txt', 'com1', 'a:b', 'a*', 'a/b', 'a\\b', 'a b', '.hidden', 'é', 'x'.repeat(81)];
  expect([...good, ...bad].filter(asTaskId)).toEqual(good);
});
