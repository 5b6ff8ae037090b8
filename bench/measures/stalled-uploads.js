import { connect } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { eventTemplate } from '../events.js';
import { sendOne } from '../load.js';
import { interleaved, onStage } from '../stage.js';

const UPLOADS = 200;
const SIZE = 5_000_000;
const LIMIT_MB = 512;
const PAUSE_MS = 100;
const ALL_BUT_ONE_BYTE = Buffer.alloc(SIZE - 1, ' ');

/** Sends an unsigned body without its last byte. Resolves when the receiver has answered it. */
function stall(url, sockets, chunked) {
  const { hostname, port, pathname } = new URL(url);
  const framing = chunked
    ? `Transfer-Encoding: chunked\r\n\r\n${SIZE.toString(16)}\r\n`
    : `Content-Length: ${SIZE}\r\n\r\n`;
  const socket = connect(port, hostname);
  sockets.push(socket);
  socket.write(`POST ${pathname} HTTP/1.1\r\nHost: ${hostname}\r\n${framing}`);
  socket.write(ALL_BUT_ONE_BYTE);
  return new Promise((resolve) => socket.on('data', resolve).on('error', resolve));
}

/** A receiver's peak memory while 200 uploads of 5 MB stall, and its replies to honest deliveries meanwhile. */
export async function stalledUploads({ runs }) {
  const cases = ['express', 'fastify'].map((adapter) => ({ name: adapter, adapter }));
  const templates = { small: eventTemplate(), large: eventTemplate(SIZE) };
  const medians = await interleaved(runs, cases, ({ adapter }) =>
    onStage(async (stage) => {
      const database = await stage.database('postgres');
      const { url, figures } = await stage.receiver({ receiver: 'inbox', role: 'receiver', adapter, database });
      const idleMb = (await figures()).rssMb;
      const [sockets, start] = [[], performance.now()];
      const replies = { 'small 200': 0, 'small other': 0, 'large 200': 0, 'large other': 0 };
      let lastAnsweredS;
      const answers = Array.from({ length: UPLOADS }, (_none, n) => stall(url, sockets, n % 2 === 1));
      void Promise.all(answers).then(() => (lastAnsweredS = (performance.now() - start) / 1000));
      try {
        for (let n = 1; lastAnsweredS === undefined; n++) {
          if (performance.now() - start > 60_000) throw new Error('Some stalled uploads were never answered.');
          const kind = n % 20 === 0 ? 'large' : 'small';
          replies[`${kind} ${(await sendOne(url, { template: templates[kind] })) === 200 ? 200 : 'other'}`]++;
          await setTimeout(PAUSE_MS);
        }
      } finally {
        for (const socket of sockets) socket.destroy();
      }
      const { peakMb } = await figures();
      if (peakMb >= LIMIT_MB) throw new Error(`The receiver reached ${Math.round(peakMb)} MB.`);
      return { idleMb, peakMb, lastAnsweredS, ...replies };
    }),
  );
  return cases.map(({ name }, index) => ({ name, ...medians[index] }));
}
