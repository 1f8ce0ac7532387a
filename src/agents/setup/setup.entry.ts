// Setup, as the command line and the editor load it.
export { Launcher } from './launcher';
export { applyPlan, changesNothing, planSetup, survey } from './plan';
export { describeLeftAlone, localWarning, namesOf, nextSteps, previewOf } from './preview';
