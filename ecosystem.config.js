import { fileURLToPath } from 'node:url';

// PM2 reads `apps` by name. It must run one plain process, because the service forks its own workers.
export const apps = [
  {
    name: 'influencer-stats',
    script: fileURLToPath(new URL('./src/cli.js', import.meta.url)),
    exec_mode: 'fork',
    kill_timeout: 15_000,
    min_uptime: 10_000,
    exp_backoff_restart_delay: 500,
  },
];
