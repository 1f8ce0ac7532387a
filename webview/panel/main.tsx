import { render } from 'preact';
import type { PanelState } from '../../src/protocol/panel';
import { App } from './App';
import { installGuards, noteState } from './guards';
import { connect } from './host';
import { focusLead } from './keys';

const root = document.querySelector('#tab, #view') ?? document.body;
let state: PanelState | undefined;
let hint = '';
let turn = 0;

function draw(): void {
  if (state) render(<App state={state} hint={hint} explain={explain} turn={turn} />, root);
}

function explain(reason: string): void {
  if (reason === hint) return;
  hint = reason;
  draw();
}

installGuards(explain);
connect((next, prompted) => {
  noteState(next, state, prompted);
  if (prompted) turn++;
  if (prompted || next.list?.topic?.decisionId !== state?.list?.topic?.decisionId) hint = '';
  state = next;
  draw();
});
window.addEventListener('focus', () => void (document.activeElement === document.body && focusLead()));
