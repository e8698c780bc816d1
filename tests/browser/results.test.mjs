import assert from 'node:assert/strict';
import { goTo, openConsole } from './support/console.mjs';
import { button, inPlay, link, pressReady, ranking, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const SHORT_DUEL = `
  sides = [[3], [1]]
  timer = { seconds = 6, on_expire = "end" }
  scoring = { brick = 0, goal = 1, concede = 0 }
  board.life_max = 1`;

browserTest(
  'a result that is not saved yet says so, until it comes again as saved',
  async ({ server, open }) => {
    const page = await open('./', { name: 'Ada' });
    let confirm;
    await page.routeWebSocket(/ws$/, (socket) => {
      socket.connectToServer().onMessage((data) => {
        const message = typeof data === 'string' && JSON.parse(data);
        if (message.type !== 'game_over') return socket.send(data);
        socket.send(JSON.stringify({ ...message, unsaved: true }));
        confirm = () => socket.send(data);
      });
    });
    await page.goto(`${server.url}?room=${await server.createRoom({ mode: 'short' })}`);
    await pressReady(page);
    await sees(page, '#results #unsaved', 'Not saved yet');
    assert.equal(await link(page, 'Replay').count(), 0);

    await button(page, 'Room').focus();
    confirm();
    await link(page, 'Replay').waitFor();
    assert.equal(await page.locator('#unsaved').count(), 0);
    assert.equal(await page.evaluate(() => document.activeElement.textContent), 'Room');
  },
  { flags: ['--no-datagrams'] },
);

browserTest(
  '"Who broke what" has marks in a duel, where bricks pay nothing',
  async ({ server, open, peer }) => {
    const room = await server.createRoom({ source: SHORT_DUEL, seed: 1 });
    const rival = await peer({ room });
    const page = await open(`?room=${room}`, { name: 'Ada' });
    await sees(page, '#lobby');
    rival.send({ type: 'start' });
    await inPlay(page);
    await sees(page, '#results');
    await until(() => rival.updates.some(({ type, life }) => type === 'hit' && !life));
    const colouredPixels = await page.$eval('#poster-canvas', (canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      // The floor and plain bricks are greys and beiges, and the seats' colours are strong.
      return data.filter((red, at) => at % 4 === 0 && Math.abs(red - data[at + 2]) > 150).length;
    });
    assert.ok(colouredPixels > 200, `${colouredPixels} pixels`);
  },
);

browserTest(
  'a duel that is left ends by forfeit, and every screen gives the score that it had',
  async (rig) => {
    const room = await rig.server.createRoom({ mode: 'duel', bots: false, public: true, seed: 1 });
    const rival = await rig.peer({ room, name: 'Bo' });
    const page = await rig.open(`?room=${room}`, { name: 'Ada' });
    await sees(page, '#lobby');
    rival.send({ type: 'start' });
    await until(() => rival.updates.some(({ type }) => type === 'score'));
    rival.send({ type: 'leave' });
    await sees(page, '#verdict', 'You win by forfeit');
    const [[, ada], [, bo]] = await ranking(page);
    const score = [ada, bo].sort().reverse().join('–');
    assert.notEqual(score, '0–0');

    await page.goto(`${rig.server.url}?history`);
    await sees(page, '#matches .summary', score);
    assert.deepEqual(await page.locator('#matches .line-up b').allTextContents(), [ada, bo]);
    await page.locator('#matches a[href^="?replay"]').click();
    await page.getByRole('slider').press('End');
    await sees(page, '#ending', new RegExp(`Ada. wins by forfeit${score}`));
    const operator = await openConsole(rig, rig.server.consoleUrl);
    await goTo(operator, 'Matches');
    await sees(operator, 'tbody', new RegExp(`Ada\\s${ada}, Bo\\s${bo} \\(left\\)`));
  },
  { hasConsole: true },
);
