import type { HostMessage, PanelState } from '../../src/protocol/panel';
import type { Draft, PageMessage, PanelRequest } from '../../src/protocol/panelMessages';
import { acquireHost } from '../components/host';

const host = acquireHost<PageMessage, HostMessage>();
let sent = 0;
let handled = 0;

/** True from a request until the state that reflects it has arrived. */
export function isBusy(): boolean {
  return sent > handled;
}

export function request(message: PanelRequest): void {
  host.postMessage({ ...message, serial: ++sent });
}

/** For requests that write: a second press must not land on whatever comes next. */
export function requestOnce(message: PanelRequest): void {
  if (!isBusy()) request(message);
}

export function saveDraft(list: string, id: string, draft: Draft): void {
  host.postMessage({ type: 'draft', list, id, draft });
}

/** `prompted` says that the state is the outcome of what the user just did here. */
export function connect(onState: (state: PanelState, prompted: boolean) => void): void {
  host.listen((message) => {
    const prompted = message.handled > handled;
    handled = message.handled;
    onState(message.state, prompted);
  });
}
