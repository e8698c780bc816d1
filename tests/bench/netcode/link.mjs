import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { fileURLToPath } from 'node:url';

const PLAYERS_ADDRESS = '192.0.2.2';
export const SERVER_ADDRESS = '192.0.2.1';

/** Unless this process has no network, it runs the program again in a namespace that has none, and exits. */
export function leaveTheNetwork() {
  if (!Object.keys(networkInterfaces()).length) return;
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  const program = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status, error } = spawnSync('unshare', [...asRoot, '--net', ...program], { stdio: 'inherit' });
  if (error) throw error;
  process.exit(status ?? 1);
}

/** Joins this process's network to a new host, through `link.py`. */
export async function startLink(conditions) {
  const script = fileURLToPath(new URL('link.py', import.meta.url));
  const link = spawn('python3', [script, PLAYERS_ADDRESS, SERVER_ADDRESS], { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(link, 'exit');
  await Promise.race([once(link.stdout, 'data'), ended]);
  if (link.exitCode != null) throw new Error('the link did not start');
  const change = (changes) => link.stdin.write(`${JSON.stringify(changes)}\n`);
  change(conditions);
  return {
    /** Runs the command that follows it on the new host. */
    enter: ['nsenter', `--net=/proc/${link.pid}/ns/net`],
    change,
    close: () => (link.stdin.end(), ended),
  };
}
