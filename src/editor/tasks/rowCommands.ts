// The commands of the Tasks view's rows.
import { releaseTask, setAutoOk } from '../../operations/actions/tasks';
import { invalid } from '../../util/errors';
import { personAt } from '../commands';
import type { Services } from '../services';
import { currentTask, drop, markAutoOk, openFile, rename } from './actions';
import type { RowCommand } from './names';
import { openChanges } from './openChanges';
import { homeProject } from './queue';
import { QuestionRow } from './rows';
import { TaskRow } from './taskRows';

/** Any extension can call a command, but cannot make one of our rows. */
function requireRow(row: unknown): TaskRow {
  if (row instanceof TaskRow) return row;
  throw invalid('Choose a task in the Tasks view.');
}

function selectedRows(row: unknown, selection: unknown): TaskRow[] {
  const rows: unknown[] = Array.isArray(selection)
    ? selection.filter((other: unknown) => other instanceof TaskRow)
    : [];
  return (rows.includes(row) ? rows : [row]).map(requireRow);
}

export function rowCommands({
  projects,
  panel,
}: Services): Record<RowCommand, (row: unknown, all: unknown) => unknown> {
  return {
    markAutoOk: (row, all) => markAutoOk(selectedRows(row, all)),
    requireSignOff: async (row, all) => {
      for (const selected of selectedRows(row, all)) {
        const { id, autoOk, status } = await currentTask(selected);
        if (autoOk && status !== 'done') await setAutoOk(personAt(selected.project), id, false);
      }
    },
    releaseTask: async (row, all) => {
      for (const selected of selectedRows(row, all))
        await releaseTask(personAt(selected.project), (await currentTask(selected)).id);
    },
    renameTask: (row) => rename(requireRow(row)),
    dropTask: (row, all) => drop(selectedRows(row, all)),
    answerTask: async (row) => {
      const { project, question } = row instanceof QuestionRow ? row : requireRow(row);
      await panel.reveal(question && { project: homeProject(projects, project, question.id), id: question.id });
    },
    openTaskChanges: async (row) => {
      const { project, signOff } = row instanceof QuestionRow ? row : requireRow(row);
      if (signOff) await openChanges(homeProject(projects, project, signOff.id), signOff);
    },
    openTaskFile: (row) => openFile(requireRow(row)),
  };
}
