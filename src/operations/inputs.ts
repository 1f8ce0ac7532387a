// What several operations do with their input.
import { findOption, listKeys, type Option } from '../core/option';
import { wordingOf, type NewQuestion } from '../core/question';
import { readPacket } from '../core/readPacket';
import { opened } from '../core/transitions';
import { invalid } from '../util/errors';
import { hasWildcard, isTooIntricate } from '../util/glob';
import { projectPath } from '../util/paths';
import { quote, slug, unusedKey } from '../util/text';

/** Only a rule is of no use with a glob that cannot be matched. The first release took any. */
export function checkedFiles(root: string, files: string[] | undefined, field: string, isRule?: boolean): string[] {
  const checked = (files ?? [])
    .filter((file) => file.trim() !== '')
    .map((file) => {
      const path = projectPath(root, file);
      if (!path)
        throw invalid(
          `${field}: ${quote(file)} is not a file in the project. Send a path relative to the project's root.`,
        );
      if (isRule && hasWildcard(path) && isTooIntricate(path))
        throw invalid(`${field}: ${quote(file)} is too intricate a glob. Send several simpler ones.`);
      return path;
    });
  return [...new Set(checked)];
}

export function refuseRepeats(names: string[], field: string, noun: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw invalid(`${field} has the ${noun} ${quote(name)} twice. Give each its own ${noun}.`);
    seen.add(name);
  }
}

/** The key of the option that a recommendation names by key or label. */
export function recommendedKey(options: Option[], named: string | undefined, field: string): string | undefined {
  if (named === undefined) return undefined;
  const option = findOption(options, named);
  if (!option)
    throw invalid(
      `${field}: ${quote(named)} is not one of the options. Send one of ${listKeys(options) || 'them'}, or leave it out.`,
    );
  return option.key;
}

/** With its recommendation as a key, and its files as the project names them. `within` leads to it in the input. */
export function checkedQuestion(root: string, question: NewQuestion, within: string = ''): NewQuestion {
  return {
    ...question,
    recommendation: recommendedKey(question.options, question.recommendation, `${within}recommendation`),
    files: checkedFiles(root, question.files, `${within}files`, question.standing),
  };
}

/** Options from bare labels, with readable keys. */
export function optionsFromLabels(labels: string[], reserved: string[] = []): Option[] {
  const taken = [...reserved];
  return labels.map((label, index) => {
    // A key that spelt another option's label would be taken for that option.
    const others = labels.filter((other) => other !== label);
    const key = unusedKey(slug(label) || `option-${index + 1}`, [...taken, ...others]);
    taken.push(key);
    return { key, label };
  });
}

/** The wording that a question will have once it is a packet, with its defaults filled in. */
export function wordingOnceAsked(question: NewQuestion): string {
  return wordingOf(readPacket(opened('D-0', question, ''), 'pending', 'D-0.json', []));
}
