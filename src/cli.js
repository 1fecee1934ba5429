#!/usr/bin/env node
import { OperatorError } from './problems.js';
import { version } from './version.js';

const help = `Usage: influencer-stats [command]

  serve                 run the service (the default)
  demo                  run it with an invented campaign, on a throw-away database
  import <id> <file>    send a sheet to a running service
  report <id>           print a collection's report from a running service
  backup <file>         copy the database, while the service runs
  restore <file>        load a backup into an empty database
  retention <days>      change how long readings are kept

  --help                this text, or a command's after its name
  --version

Settings come from the environment or a .env file: see docs/settings.md.`;

/** Each is a module in commands/ that exports `run` and `usage`. */
const COMMANDS = ['serve', 'demo', 'import', 'report', 'backup', 'restore', 'retention'];

/** @param {string[]} argv */
async function main([name = 'serve', ...args]) {
  if (name === '--version' || name === '-v') return console.log(version);
  if (name === '--help' || name === '-h' || name === 'help') return console.log(help);
  if (!COMMANDS.includes(name))
    throw new OperatorError(`There is no command "${name}". See influencer-stats --help.`);

  const command = await import(`./commands/${name}.js`);
  if (args.includes('--help') || args.includes('-h')) return console.log(command.usage);
  if (name !== 'import' && name !== 'report') return command.run(args);

  const { loadClientConfig } = await import('./config.js');
  return command.run(args, loadClientConfig());
}

// No top-level await: PM2 loads this file with require().
main(process.argv.slice(2)).catch((error) => {
  const expected =
    error instanceof OperatorError || String(error?.code).startsWith('ERR_PARSE_ARGS');
  process.stderr.write(`influencer-stats: ${expected ? error.message : error?.stack}\n`, () =>
    process.exit(1),
  );
});
