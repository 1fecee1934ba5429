#!/usr/bin/env node
import { Command, InvalidArgumentError } from 'commander';
import { flagOf, printable } from './cli/terminal.js';
import { OperatorError } from './platform/problems.js';
import { ID_PATTERN, ID_RULE } from './platform/text.js';
import { version } from './platform/version.js';
import { SHEET_CHOICES } from './sheets/choices.js';

/** @param {string} text */
function collectionId(text) {
  if (new RegExp(ID_PATTERN).test(text)) return text;
  throw new InvalidArgumentError(`A collection's id is ${ID_RULE}.`);
}

/** @param {string} text */
function daysToKeep(text) {
  const days = Number(text);
  if (Number.isInteger(days) && days >= 1 && days <= 36_500) return days;
  throw new InvalidArgumentError('Give the days to keep, from 1 to 36500.');
}

/**
 * commander would take the next flag for a missing value, and so `--sheet --dry-run` would store.
 * @param {string} text
 */
function flagValue(text) {
  if (!text.startsWith('--')) return text;
  throw new InvalidArgumentError('Its value is missing.');
}

const program = new Command('influencer-stats')
  .description('Settings come from the environment or a .env file: see docs/settings.md.')
  .version(version, '-v, --version')
  .enablePositionalOptions()
  .configureOutput({
    outputError: (text, write) => write(`influencer-stats: ${printable(text.trim())}\n`),
  });

/**
 * Adds a command. Its module in cli/ exports `run`, and is loaded only when it is wanted.
 * @param {string} name
 * @param {string} summary
 * @param {string} [details]
 */
function command(name, summary, details = '') {
  return program
    .command(name)
    .summary(summary)
    .description(`${summary}. ${details}`)
    .allowExcessArguments()
    .hook('preAction', (own) => {
      // commander's own refusal gives only a count.
      const extra = own.args[own.registeredArguments.length];
      if (extra !== undefined) own.error(`error: unexpected argument '${extra}'`);
    })
    .action(async (...args) => (await import(`./cli/${name}.js`)).run(...args));
}

/** @type {typeof command} */
const clientCommand = (...about) =>
  command(...about)
    .argument('<id>', "The collection's id", collectionId)
    .option('--url <address>', 'The running service', flagValue);

command(
  'serve',
  'Run the service (the default)',
  'SIGTERM or SIGINT stops it. SIGHUP replaces the workers one at a time.',
);

command(
  'setup',
  'Go from simulated figures to real ones',
  'It asks for your keys, tries them and writes them to .env. It offers to carry over the people and the campaigns’ terms that you entered with the mock. Nothing is changed until all is answered.',
).option('--from <database>', 'The mock’s database, if it is not found by itself', flagValue);

command(
  'demo',
  'Run it with an invented campaign, on a throw-away database',
  'It listens on 127.0.0.1, and PORT is the only setting that it uses.',
);

const importSheet = clientCommand(
  'import',
  'Send a sheet to a running service',
  'At a terminal, it asks the sheet’s questions.',
)
  .argument('<file>', 'CSV, TSV, XLSX or a list of links, with all its videos and deals')
  .option('--name <name>', 'The campaign’s name', flagValue)
  .option('--client <client>', 'Whom the campaign is for', flagValue)
  .option('--dry-run', 'Show what would change, and store nothing')
  .option('--skip-invalid', 'Leave out rows that cannot be read, and keep their stored deals')
  .option('--strict', 'Store nothing if the sheet has an open question (the default)')
  .option('--no-strict', 'Take what is proposed, and flag the deals concerned')
  .option('--amend', 'Go ahead even if a settled deal would be repriced or reopened')
  .option('--force', 'Go ahead even if a settled deal would be dropped, or changed')
  .optionsGroup('For a sheet that can be read in more than one way:');
for (const [name, choice] of Object.entries(SHEET_CHOICES))
  importSheet.option(
    `${flagOf(name)} <${choice.enum?.join('|') ?? 'value'}>`,
    choice.description,
    flagValue,
  );

clientCommand('report', "Print a collection's report from a running service")
  .option('--json', 'Print it as JSON')
  .option('--csv', 'Print the CSV export, by video');

command(
  'check',
  'Try your YouTube key and Instagram token, and print what was understood',
  'It makes one call of each kind, for 3 units of quota and 1 of batchGetStats, and stores nothing. Of Instagram it asks about the token, and pages the account up to the post.',
)
  .argument(
    '[video]',
    "A video's link or id (after -- if it starts with a dash); by default YouTube's first",
  )
  .option('--channel <channel>', "A handle, id or link; by default the video's", flagValue)
  .option(
    '--instagram <handle>',
    'An Instagram account to read, which an Instagram link needs',
    flagValue,
  )
  .option(
    '--must-contain <text>',
    'A link, code or hashtag to look for in the video’s description. May be repeated',
    (text, /** @type {string[]} */ earlier = []) => [...earlier, flagValue(text)],
  );

command(
  'admin',
  'Make someone an admin, and print the link by which they choose a password',
  'It also lets an admin who is locked out back in. The service may be running.',
).argument('<name>', 'What they sign in with, and what the trail calls them');

command(
  'backup',
  'Copy the database, while the service runs',
  'The copy is of one instant, and only you can read it.',
).argument('<file>', 'A new file. An existing one is never replaced');

command(
  'restore',
  'Load a backup into an empty database',
  'That is DATABASE_URL, of either kind. All of it is loaded, or nothing. Start the service afterwards.',
).argument('<file>', 'The backup');

command('retention', 'Change how long readings are kept', 'The service may be running.')
  .argument('<days>', 'From 1 to 36500', daysToKeep)
  .option('--yes', 'Shorten it, which deletes history. Without this, only say what would go');

command('erase-trail', "Erase a deleted collection's trail", 'The service may be running.')
  .argument('<id>', "The collection's id", collectionId)
  .option('--yes', 'Erase it for good. Without this, only say what would go');

// No top-level await: PM2 loads this file with require().
const args = process.argv.slice(2);
program.parseAsync(args.length > 0 ? args : ['serve'], { from: 'user' }).catch((error) => {
  const cause = error instanceof OperatorError ? error.message : error?.stack;
  process.stderr.write(`influencer-stats: ${cause}\n`, () => process.exit(1));
});
