import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { freshFolder } from '../support/databases.js';
import { root } from './pages.js';

// An example can run only these. Any other program might act on the machine that runs the test.
const PROGRAMS = 'awk bash cat cp curl cut date grep head ls mkdir openssl sed sort tail tr';

const programs = freshFolder();
for (const name of PROGRAMS.split(' ')) {
  const path = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (path) symlinkSync(path, join(programs, name));
}

// Two marks in the output tell the commands apart: bash writes one with each command's exit
// status, and curl one with each reply's HTTP status.
const EXIT_MARK = /<<exit (\d+)>>/;
const HTTP_MARK = /<<http (\d+)>>/g;

const script = (commands) => `
  exec 2>&1 3>&1
  set -o allexport -o pipefail
  source ~/variables
  cd "\${FOLDER_NOW:-.}"
  influencer-stats() {
    set -- "\${@/localhost:8080/127.0.0.1:$PORT}"
    if [[ $DATABASE_URL = */* && $DATABASE_URL != "$OWN_DATABASE" ]] ||
      [[ $* = *--url* && $* != *//127.0.0.1:$PORT* ]]; then
      echo "An example may use only the test's own service and folder."
      return 1
    fi
    "$NODE" "$CLI" "$@"
  }
  npx() { [ "$1" = influencer-stats ] && "$@"; }
  trap 'printf "<<exit %s>>" $? >&3' DEBUG
${commands}
  trap - DEBUG
  FOLDER_NOW=$PWD
  export -p > ~/variables
`;

/**
 * A reader's terminal: bash in a new folder that has examples/. Its files and variables last from
 * one `run` to the next.
 *
 * `mockPorts` maps a port that the manual names to the one in use. curl sends every other request
 * to the service, so that no example can reach a server that is not the test's own.
 */
export function openTerminal({ settings, mockPorts }) {
  const home = freshFolder();
  const folder = freshFolder();
  cpSync(new URL('examples', root), join(folder, 'examples'), { recursive: true });
  const curlOptions = [
    'silent',
    'show-error',
    'write-out = "%{stderr}<<http %{http_code}>>"',
    ...Object.entries(mockPorts).map(
      ([named, port]) => `connect-to = ":${named}:127.0.0.1:${port}"`,
    ),
    `connect-to = "::127.0.0.1:${settings.PORT}"`,
  ];
  writeFileSync(join(home, '.curlrc'), `${curlOptions.join('\n')}\n`);
  writeFileSync(join(home, 'variables'), '');
  const env = {
    ...settings,
    PATH: programs,
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    HOME: home,
    OWN_DATABASE: settings.DATABASE_URL,
    NODE: process.execPath,
    CLI: fileURLToPath(new URL('src/cli.js', root)),
  };

  /** Resolves with each command's `output`, its `exit` status and the HTTP `statuses` that it got. */
  async function run(commands) {
    const options = { cwd: folder, env, timeout: 120_000 };
    const running = promisify(execFile)('bash', ['--norc', '-c', script(commands)], options);
    running.child.stdin.end();
    // What comes before the first command, and the status of that, are the script's own.
    const parts = (await running).stdout.split(EXIT_MARK).slice(2);
    const results = [];
    for (let at = 0; at + 1 < parts.length; at += 2) {
      results.push({
        output: parts[at].replace(HTTP_MARK, ''),
        statuses: Array.from(parts[at].matchAll(HTTP_MARK), ([, status]) => Number(status)),
        exit: Number(parts[at + 1]),
      });
    }
    return results;
  }

  return { run, save: (name, text) => writeFileSync(join(folder, name), text) };
}
