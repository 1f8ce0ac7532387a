// Under Wine, a test is left out at the moment when it first runs git. So no list of such tests has to be kept.
import { spawnSync } from 'node:child_process';
import { needs } from '../needs';
import { Project } from '../project';

if (!spawnSync('git', ['--version']).error) throw new Error('Git is installed, so no test may be left out for it.');

Project.prototype.git = () => {
  needs('git');
  throw new Error('This setup file is for Wine alone.');
};
