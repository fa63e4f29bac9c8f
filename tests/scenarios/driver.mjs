// Carries out the table's orders on Node, Bun or Deno. README.md has the protocol.
import { readFile, writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { createInterface } from 'node:readline';

import { createPolicy, CubbyError, doctor, openDir, openRoot, withFileLock } from 'libcubby';

const SWITCHES = [
  ...['shared', 'activate', 'clear-env', 'force', 'dry-run'],
  ...['edit', 'in-place', 'keep-links', 'keep-times', 'allow-hardlinks', 'skip-unreadable'],
];
const VALUES = {
  timeout: Number,
  grace: Number,
  slots: Number,
  env: (pair) => Object.fromEntries([pair.split(':')]),
};
const POLICY_ORDERS = ['check', 'peek', 'touch'];
const WORK_ERROR = new Error('the work failed');

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function nextOrder() {
  const { value, done } = await lines.next();

  if (done) process.exit();
  console.log('.');
  return value.split(/ +/);
}

async function hold(answer, held) {
  console.log(held.ownerDied ? `${answer} owner-died` : answer);

  const [order] = await nextOrder();

  if (order === 'fail') throw WORK_ERROR;
  if (order === 'abandon') held.abandon();
  return 'ok';
}

async function addOne() {
  await writeFile('counter', `${Number(await readFile('counter', 'utf8')) + 1}\n`);
}

function report(items) {
  return items.map(({ kind, name, state }) => `${kind}:${name}:${state}`).join(' ');
}

function parse(words) {
  const order = { operands: [], options: {} };

  for (const [index, word] of words.entries()) {
    const [name, value] = word.split('=');
    const option = name.replace(/-(.)/, (_, letter) => letter.toUpperCase());

    if (word === '--') return { ...order, command: words.slice(index + 1) };
    if (value !== undefined) order.options[option] = (VALUES[name] ?? String)(value);
    else if (SWITCHES.includes(word)) order.options[option] = true;
    else order.operands.push(word);
  }
  return order;
}

async function obeyIn(root, { operands: [verb, name, times], options, command }) {
  switch (verb) {
    case 'lock':
      return root.withLock(name, (lock) => hold('held', lock), options);
    case 'once':
      return (await root.once(name, (turn) => hold('turn', turn), options)) ? 'ok' : 'done';
    case 'reset':
      await root.resetOnce(name, options);
      return 'ok';
    case 'count':
      await Promise.all(Array.from({ length: Number(times) }, () => root.withLock(name, addOne)));
      return 'ok';
    case 'await':
      await root.waitForFlag(name, options);
      return 'ok';
    case 'ensure':
      (await root.ensure(name, command, options)).destroy();
      return 'connected';
    case 'stop':
      await root.stop(name, options);
      return 'stopped';
    case 'log':
      return basename(root.logPath(name, options));
    case 'runs':
      return (await root.status())
        .filter(({ run }) => run !== undefined)
        .map(({ kind, run }) => [kind, run.version, run.key, run.exitStatus].join(':'))
        .join(' ');
    case 'status':
      return report(await root.status());
    case 'clean':
      return report(await root.clean(options));
    default:
      return `no such order: ${verb}`;
  }
}

async function obeyPolicy([verb, directory, path, ...words]) {
  const rules = { allow: [resolve(directory)] };
  const followAllowed = words.includes('follow-allowed');

  for (const [name, value] of words.map((word) => word.split('='))) {
    const key = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

    if (value) (rules[key] ??= []).push(name.endsWith('glob') ? value : resolve(value));
  }

  const policy = createPolicy(rules);

  if (verb === 'check') {
    const asked = { write: words.includes('write'), onDisk: words.includes('on-disk') };
    const { decision, reason } = policy.decide(path, { ...asked, followAllowed });

    return reason ? `${decision} ${reason}` : decision;
  }

  const box = await policy.openDir('.', { followAllowed });

  if (verb === 'peek') return (await box.readFile(path, 'utf8')).trim();
  await box.writeFile(path, '');
  return 'ok';
}

async function obeyBeneath(dir, { operands: [verb, , path, other], options }) {
  const found = [];

  if (verb === 'write') await dir.writeFile(path, other, options);
  if (verb === 'chmod') await dir.chmod(path, parseInt(other, 8));
  if (verb === 'copy') await dir.copy(path, other, options);
  if (verb !== 'find') return 'ok';
  for await (const each of dir.find(path, options)) found.push(each);
  return found.sort().join(' ');
}

async function obey(order) {
  const [verb, first, second] = order.operands;

  if (verb === 'doctor') return report(doctor('app').filter(({ kind }) => kind === first));
  if (verb === 'lock-file') return withFileLock(first, (lock) => hold('held', lock), order.options);
  if (verb === 'read') return (await openDir(first).readFile(second, 'utf8')).trim();
  if (/^(find|write|chmod|copy)$/.test(verb)) return obeyBeneath(openDir(first), order);

  const root = openRoot('app');

  return obeyIn(root, order).finally(() => root.close());
}

function failure(error) {
  if (error === WORK_ERROR) return 'failed';
  if (!(error instanceof CubbyError)) throw error;

  const { code, reason, exitStatus, path = '' } = error;

  return `${code} reason=${reason} status=${exitStatus} path=${basename(path)}`;
}

for (;;) {
  const words = await nextOrder();
  const answer = POLICY_ORDERS.includes(words[0]) ? obeyPolicy(words) : obey(parse(words));

  console.log(await answer.catch(failure));
}
