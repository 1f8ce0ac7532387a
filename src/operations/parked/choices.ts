// What a parked question offers, and which of it is selected at first.
import type { AskInput } from '../../core/api';
import { findOption, type Option } from '../../core/option';
import { ALLOW, REFUSE } from '../../core/permission';
import { invalid } from '../../util/errors';
import { compact } from '../../util/json';
import { keywordOf } from '../../util/lenient';
import { optionsFromLabels, recommendedKey, refuseRepeats } from '../inputs';
import { plainAdvice, plainAnswers } from './yesAndNo';

/** The key of a recommendation in prose, offered as an option. */
const ACCEPT = 'recommendation';

interface Choices {
  options: Option[];
  recommendation?: string;
}

/** The agent's own options, and the name of the one that it recommends. */
function sentChoices({ options = [], recommendedOption }: AskInput, reserved: string[]): Choices {
  const sent = options
    .map((option, index) => {
      const { value, label = value, description } = typeof option === 'string' ? { label: option } : option;
      if (label === undefined) throw invalid(`options[${index}].label is missing or empty. Send it with a value.`);
      return { value, label: label.trim(), description };
    })
    .filter(({ label }) => label !== '');
  const distinct = [...new Map(sent.map((one) => [JSON.stringify([one.label, one.description]), one])).values()];
  const labels = distinct.map(({ label }) => label);
  refuseRepeats(labels, 'options', 'label');
  return {
    options: optionsFromLabels(labels, reserved).map((option, index) =>
      compact({ ...option, description: distinct[index]?.description }),
    ),
    recommendation: sent.find(({ value }) => value && value === recommendedOption)?.label ?? recommendedOption,
  };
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
  const { options: sent, recommendation: named } = sentChoices(input, [ACCEPT, ALLOW.key, REFUSE.key]);
  const plain = plainAnswers(input.question, sent);
  const yesAndNo = [ALLOW, REFUSE].map((fixed) => [...plain.values()].find(({ key }) => key === fixed.key) ?? fixed);
  const options = [...yesAndNo, ...sent.filter((option) => !plain.has(option))];

  const own = findOption(sent, named ?? input.recommendation);
  if (own) return { options, recommendation: (plain.get(own) ?? own).key };
  if (named === undefined) return { options, recommendation: plainAdvice(input.recommendation) };
  const word = keywordOf(named, ['yes', 'no']);
  return { options, recommendation: word ? plainAdvice(word) : recommendedKey(options, named, 'recommendedOption') };
}

export function choicesToPark(input: AskInput): Choices {
  if (input.kind === 'permission') return permissionChoices(input);
  return input.kind === 'input' ? inputChoices(input) : questionChoices(input);
}
