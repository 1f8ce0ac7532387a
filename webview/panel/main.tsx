import { render } from 'preact';
import { App } from './App';
import { focusLead } from './focus';
import { installGuards, receiveGuarded } from './guards';
import { connect, screen } from './host';
import { installKeys } from './keys';

const root = document.querySelector('#tab, #view') ?? document.body;

installGuards();
installKeys();
connect(() => screen.view && render(<App state={screen.view} />, root), receiveGuarded);
window.addEventListener('focus', () => void (document.activeElement === document.body && focusLead()));
