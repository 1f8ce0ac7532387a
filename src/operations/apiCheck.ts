// core/api.ts is written by hand, so that other extensions can copy it. This fails to compile where it differs from the catalogue.
import type { DecisionPanelApi } from '../core/api';
import type { CATALOGUE } from './catalogue';

type MethodName<Name> = Name extends `${infer First}_${infer Rest}` ? `${First}${Capitalize<MethodName<Rest>>}` : Name;

/** Spells out which fields are optional, because assigning overlooks an optional field that one side lacks. */
type Shape<T> = T extends readonly (infer Item)[]
  ? Shape<Item>[]
  : T extends object
    ? {
        [Name in keyof T as string extends Name ? never : Name]-?: undefined extends T[Name]
          ? { optional: Shape<T[Name] & {}> }
          : Shape<T[Name]>;
      }
    : T;

type InputAndResult<Call> = Call extends (input: infer Input, second: never) => Promise<infer Result>
  ? { input: Shape<Exclude<Input, void>>; result: Shape<Result> }
  : never;

type Offered = { [Each in (typeof CATALOGUE)[number] as MethodName<Each['name']>]: InputAndResult<Each['run']> };
type Published = { [Name in keyof DecisionPanelApi]: InputAndResult<DecisionPanelApi[Name]> };

type Covers<Whole extends Part, Part> = Whole;

export type ApiHasAllOfTheCatalogue = Covers<Published, Offered>;
export type CatalogueHasAllOfTheApi = Covers<Offered, Published>;
