// The names and input schemas that users and agents depend on, gathered from the source.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import ts from 'typescript';
import { buildProgram } from '../../src/cli/program.entry';
import { CATALOGUE } from '../../src/operations/catalogue';
import { ROOT } from './project';

export interface Surface {
  /** What is offered. None may go. */
  offers: string[];
  /** What is demanded of input, as `<input> <keyword>`. For an input that exists, none may be added or tightened. */
  demands: Record<string, unknown>;
}

const LOWER_BOUNDS = ['minItems', 'minLength', 'minimum'];
const UPPER_BOUNDS = ['maxItems', 'maxLength', 'maximum'];

export function addSchema(surface: Surface, path: string, schema: any) {
  surface.offers.push(path, ...[schema.type ?? []].flat().map((type) => `${path} takes ${type}`));
  for (const keyword of [...LOWER_BOUNDS, ...UPPER_BOUNDS, 'enum', 'pattern', 'required', 'additionalProperties'])
    if (schema[keyword] !== undefined) surface.demands[`${path} ${keyword}`] = schema[keyword];
  for (const [name, field] of Object.entries(schema.properties ?? {})) addSchema(surface, `${path}.${name}`, field);
  if (schema.items) addSchema(surface, `${path}[]`, schema.items);
  return surface;
}

function addCommand(surface: Surface, path: string, command: Command) {
  const properties: any = {};
  const required = [];
  for (const { long, short, mandatory, argChoices, required: takesValue } of command.options) {
    for (const flag of [long, short])
      if (flag) properties[flag] = { type: takesValue ? 'a value' : 'no value', enum: argChoices };
    if (mandatory) required.push(long);
  }
  for (const [index, argument] of command.registeredArguments.entries()) {
    properties[index + 1] = { type: argument.variadic ? ['one', 'several'] : 'one', enum: argument.argChoices };
    if (argument.required) required.push(String(index + 1));
  }
  addSchema(surface, path, { properties, required: required.length > 0 ? required : undefined });
  for (const child of command.commands) addCommand(surface, `${path} ${child.name()}`, child);
}

/** Error codes, call options and the fields of each result, from the published types. */
function typeOffers() {
  const file = join(ROOT, 'src/core/api.ts');
  const program = ts.createProgram([file], { strict: true, lib: ['lib.es5.d.ts'], types: [] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!);
  const typeNamed = (name: string) => checker.getDeclaredTypeOfSymbol(exported.find((symbol) => symbol.name === name)!);

  function offersOf(path: string, type: ts.Type): string[] {
    if (type.isUnion()) return type.types.flatMap((member) => offersOf(path, member));
    if (type.flags & ts.TypeFlags.Undefined) return [];
    if (checker.isArrayType(type)) return offersOf(`${path}[]`, checker.getTypeArguments(type as ts.TypeReference)[0]);
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)))
      return [
        `${path} is ${type.flags & ts.TypeFlags.BooleanLiteral ? 'boolean' : checker.typeToString(type).replaceAll('"', "'")}`,
      ];
    return type
      .getProperties()
      .flatMap((field) => [
        ...(field.flags & ts.SymbolFlags.Optional ? [] : [`${path}.${field.name} is always there`]),
        ...offersOf(`${path}.${field.name}`, checker.getTypeOfSymbol(field)),
      ]);
  }

  const results = typeNamed('DecisionPanelApi')
    .getProperties()
    .flatMap((method) => {
      const promise = checker.getTypeOfSymbol(method).getCallSignatures()[0].getReturnType() as ts.TypeReference;
      const [result] = checker.getTypeArguments(promise);
      // Several operations return a list result, whose fields are listed once.
      return result === typeNamed('ListResult')
        ? `result ${method.name} is a list`
        : offersOf(`result ${method.name}`, result);
    });
  return [
    ...exported.map(({ name }) => `type ${name}`),
    ...typeNamed('CallOptions')
      .getProperties()
      .map(({ name }) => `call option ${name}`),
    ...offersOf('failure', typeNamed('Failure')),
    ...offersOf('result list', typeNamed('ListResult')),
    ...results,
  ];
}

export function currentSurface(): Surface {
  const { name, publisher, bin, contributes, activationEvents } = JSON.parse(
    readFileSync(join(ROOT, 'package.json'), 'utf8'),
  );
  const each = (kind: string, items: any, key: string) =>
    Object.values(items ?? {})
      .flat()
      .map((item: any) => `${kind} ${item[key]}`);
  const surface: Surface = {
    offers: [
      `extension ${publisher}.${name}`,
      ...Object.keys(bin).map((executable) => `executable ${executable}`),
      ...activationEvents.flatMap((event: string) =>
        event.startsWith('onCommand:') ? event.replace('onCommand:', 'command ') : [],
      ),
      ...each('command', contributes.commands, 'command'),
      ...each('tool', contributes.languageModelTools, 'name'),
      ...each('view container', contributes.viewsContainers, 'id'),
      ...each('view', contributes.views, 'id'),
      ...each('editor', contributes.customEditors, 'viewType'),
      ...(contributes.chatParticipants ?? []).flatMap((participant: any) => [
        `chat @${participant.name}`,
        ...each(`chat @${participant.name}`, participant.commands, 'name'),
      ]),
      ...typeOffers(),
    ],
    demands: {},
  };
  for (const operation of CATALOGUE) addSchema(surface, `input ${operation.name}`, operation.schema);
  for (const [setting, schema] of Object.entries(contributes.configuration?.properties ?? {}))
    addSchema(surface, `setting ${setting}`, schema);
  addCommand(surface, 'cli', buildProgram());
  return { ...surface, offers: [...new Set(surface.offers)].sort() };
}

function isTighter(keyword: string, now: any, then: any) {
  if (then === undefined) return true;
  if (LOWER_BOUNDS.includes(keyword)) return now > then;
  if (UPPER_BOUNDS.includes(keyword)) return now < then;
  if (keyword === 'enum') return then.some((value: unknown) => !now.includes(value));
  if (keyword === 'required') return now.some((field: string) => !then.includes(field));
  return JSON.stringify(now) !== JSON.stringify(then);
}

/** What worked against `pinned` and would fail against `current`. */
export function breakages(pinned: Surface, current: Surface) {
  const tightened = Object.keys(current.demands).filter((demand) => {
    const [, input, keyword] = /^(.*) (\w+)$/.exec(demand)!;
    return pinned.offers.includes(input) && isTighter(keyword, current.demands[demand], pinned.demands[demand]);
  });
  return [
    ...pinned.offers.filter((offer) => !current.offers.includes(offer)).map((offer) => `removed: ${offer}`),
    ...tightened.map((demand) => `narrowed: ${demand}`),
  ];
}
