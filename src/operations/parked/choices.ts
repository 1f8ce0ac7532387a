// What a parked question offers, and which of it is selected at first.
import type { AskInput } from '../../core/api';
import { findOption, type Option } from '../../core/option';
import { ALLOW, REFUSE } from '../../core/permission';
import { invalid } from '../../util/errors';
import { unlessItFails } from '../../util/fs';
import { compact } from '../../util/json';
import { keywordOf } from '../../util/lenient';
import { slug } from '../../util/text';
import { unmarked } from '../dialogShape';
import { optionsFromLabels, recommendedKey, refuseRepeats } from '../inputs';
import { plainAdvice, plainAnswers } from './yesAndNo';

/** The key of a recommendation in prose, offered as an option. */
const ACCEPT = 'recommendation';

interface Choices {
  options: Option[];
  recommendation?: string;
}

interface SentChoices extends Choices {
  /** The key that the agent gave each option, if any. */
  values: (string | undefined)[];
}

/** The agent's own options, and the name of the one that it recommends. */
function sentChoices({ options = [], recommendedOption }: AskInput, reserved: string[]): SentChoices {
  const sent = options
    .map((option, index) => {
      const { value, label = value, description, preview } = typeof option === 'string' ? { label: option } : option;
      if (label === undefined) throw invalid(`options[${index}].label is missing or empty. Send it with a value.`);
      // A repair gives an option with no value its label as one.
      return {
        value: value === label ? undefined : value,
        sentLabel: label.trim(),
        label: unmarked(label.trim()),
        description,
        preview,
      };
    })
    .filter(({ label }) => label !== '');
  const distinct = [
    ...new Map(sent.map((one) => [JSON.stringify([one.label, one.description, one.preview]), one])).values(),
  ];
  const labels = distinct.map(({ label }) => label);
  refuseRepeats(labels, 'options', 'label');
  // A value that two options have is the key of neither.
  const values = distinct.map(({ value }) =>
    distinct.filter((other) => other.value === value).length > 1 ? undefined : value,
  );
  const taken = [...reserved, ...values.filter((value) => value !== undefined)];
  const keyed = optionsFromLabels(labels, taken).map(({ key, label }, index) => {
    const value = values[index] ?? key;
    const { description, preview } = distinct[index] ?? {};
    return compact({ key: reserved.includes(value) ? key : value, label, description, preview });
  });
  const isNamed = ({ sentLabel, label }: (typeof sent)[number]): boolean =>
    recommendedOption === undefined
      ? sentLabel !== label
      : !findOption(keyed, recommendedOption) && slug(sentLabel) !== '' && slug(sentLabel) === slug(recommendedOption);
  const named =
    recommendedOption !== undefined && values.includes(recommendedOption)
      ? values.indexOf(recommendedOption)
      : distinct.findIndex(isNamed);
  return { options: keyed, values, recommendation: keyed[named]?.key ?? recommendedOption };
}

function questionChoices(input: AskInput): Choices {
  const { options, recommendation: named } = sentChoices(input, [ACCEPT]);
  if (named !== undefined) return { options, recommendation: recommendedKey(options, named, 'recommendedOption') };
  return { options: [{ key: ACCEPT, label: input.recommendation }, ...options], recommendation: ACCEPT };
}

/** The prose is a remark, such as "I could not find one", and never the value. */
function inputChoices(input: AskInput): Choices {
  const values = input.options?.length ? input.options : [input.recommendedOption ?? ''];
  const { options, recommendation: named } = sentChoices({ ...input, options: values }, [ACCEPT]);
  return { options, recommendation: recommendedKey(options, named?.trim(), 'recommendedOption') };
}

/** One yes and one no under their fixed keys, and then any other ways that the agent offers. */
function permissionChoices(input: AskInput): Choices {
  const { options: sent, values, recommendation: named } = sentChoices(input, [ACCEPT, ALLOW.key, REFUSE.key]);
  const plain = plainAnswers(input.question, sent, values);
  const yesAndNo = [ALLOW, REFUSE].map((fixed) => [...plain.values()].find(({ key }) => key === fixed.key) ?? fixed);
  const options = [...yesAndNo, ...sent.filter((option) => !plain.has(option))];

  const own = findOption(sent, named ?? input.recommendation);
  if (own) return { options, recommendation: (plain.get(own) ?? own).key };
  if (named === undefined) return { options, recommendation: plainAdvice(input.recommendation) };
  const word = keywordOf(named, ['yes', 'no']);
  return { options, recommendation: word ? plainAdvice(word) : recommendedKey(options, named, 'recommendedOption') };
}

/** The first release gave every kind a question's choices, and then any yes or no that it missed, as `stored` shows. */
export function choicesOfFirstRelease(input: AskInput, stored: Option[]): Choices | undefined {
  const choices = unlessItFails(() => questionChoices(input));
  const added = stored
    .slice(choices?.options.length)
    .filter(({ label }) => [ALLOW.label, REFUSE.label].includes(label));
  return choices && { ...choices, options: [...choices.options, ...(input.kind === 'permission' ? added : [])] };
}

export function choicesToPark(input: AskInput): Choices {
  if (input.kind === 'permission') return permissionChoices(input);
  return input.kind === 'input' ? inputChoices(input) : questionChoices(input);
}
