// The parsers of Markdown and YAML, which a project with no records never loads.
import { parse } from 'yaml';
import { fieldsOf, listOf, textsOf } from '../../util/lenient';

export { readRecord } from './readRecord';
export { linkRecords } from './succession';

/** The folders of the project and of its packages. Throws if the text is not YAML, or names none. */
export function log4brainsFolders(text: string): string[] {
  const config: unknown = parse(text, { schema: 'failsafe', prettyErrors: false, logLevel: 'error' });
  const project = fieldsOf(fieldsOf(config).project);
  const folders = [project, ...listOf(project.packages)].flatMap((each) => textsOf(fieldsOf(each).adrFolder));
  if (folders.length === 0) throw new Error('it has no "adrFolder" below "project"');
  return folders;
}
