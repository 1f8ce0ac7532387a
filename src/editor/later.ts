// What activation and the first question can do without. Only `import('./later')` may load it: the build then keeps
// all that nothing else needs in a file of its own.
export { precedentsFor } from '../inbox/precedents';
export { askList } from '../operations/lists/ask';
export { waitForList } from '../operations/lists/wait';
export { decisionsFor, fileMatcher } from '../review/applying';
export { runSetup } from './agents/connect';
export { offerUpdates } from './agents/offerUpdate';
export { invocationMessage, runCall } from './calls';
export { Participant } from './chat/participant';
export { pickApplying } from './history/pickers';
export { Reviewing } from './history/reviewing';
export { pickAnswersToRecord } from './offRecord';
export { handleRequest } from './panel/editorRequests';
export { addTask } from './tasks/actions';
export { versionText } from './tasks/openChanges';
export { rowCommands } from './tasks/rowCommands';
