// Installs the dependencies, unless node_modules already matches package-lock.json.
import { installDependencies } from './lib/project.mjs';

installDependencies();
