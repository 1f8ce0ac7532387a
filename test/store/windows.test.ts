// Several windows on one repository.
import { expect, onTestFinished, test } from 'vitest';
import { EDITORS, LOCAL, makeLocalFolder } from '../../src/store/layout';
import { PresenceFile } from '../../src/store/presence';
import { windowToTell } from '../../src/store/windows';
import { repositoryDesk } from '../support/desk';

test("the focused window tells of a question, else the one on the asker's checkout, and never one that cannot", async () => {
  const main = repositoryDesk();
  const asker = main.worktree('asker');
  const shared = main.store.repository!.shared;
  await makeLocalFolder(shared.layout(), LOCAL, shared.disk);
  const windows = Object.entries({ asker, main }).map(([id, { project }]) => {
    const file = new PresenceFile(shared, EDITORS);
    onTestFinished(() => file.stop());
    return (state: object) => file.refresh({ id, notifies: true, roots: [project.root], ...state });
  });
  for (const [atAsker, atMain, teller] of [
    [{}, {}, 'asker'],
    [{}, { focused: true }, 'main'],
    [{ focused: true }, { focused: true, panelVisible: true }, 'main'],
    [{ panelVisible: true }, {}, 'main'],
    [{}, { focused: true, notifies: false }, 'asker'],
  ] as const) {
    await Promise.all([windows[0](atAsker), windows[1](atMain)]);
    expect(windowToTell(asker.store)).toBe(teller);
  }
});
