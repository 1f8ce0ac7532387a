// Two branches can each have a D-4, so such an id needs its checkout to name one packet. A key has the form of an id,
// and so passes wherever one does.
import { digestOf } from '../../util/digest';
import { isUniqueId } from '../kept/copies';
import type { Store } from '../store';

const CHECKOUT_PART = /--IN-[0-9A-F]{8}$/;

/** With no store, the key of a number in a checkout that has gone. */
export function keyIn(store: Store | undefined, id: string): string {
  if (isUniqueId(id) || CHECKOUT_PART.test(id)) return id;
  const checkout = digestOf(store ? (store.checkout?.name ?? '') : '/');
  return `${id}--IN-${checkout.slice(0, 8).toUpperCase()}`;
}

export function idOfKey(key: string): string {
  return key.replace(CHECKOUT_PART, '');
}
