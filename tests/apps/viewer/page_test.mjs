// One visit to the viewer's page, as a person would make it. Each step builds on the last.

import assert from 'node:assert/strict';
import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {after, before, describe, it} from 'node:test';

import {chromiumPath, countDrawnMeshes, drawnBone, openPage} from './browser.mjs';
import {Programs, shared, stop, until} from './programs.mjs';

const NAME = '<img src=x onerror="f()"> é';

describe('the page', {skip: !chromiumPath && 'needs chromium'}, () => {
  let programs, browser, page, faults;
  before(async () => {
    programs = await Programs.start();
    ({browser, page, faults} = await openPage(programs.url));
  });
  after(async () => {
    await browser?.close();
    await programs.end();
  });

  // After one failure, the later steps would each wait in vain.
  let broken = false;
  const step = (name, body, options = {}) => it(name, options, async (test) => {
    if (broken) return test.skip('an earlier step failed');
    broken = true;
    await body();
    assert.deepEqual(faults, []);
    broken = false;
  });
  const shows = (selector, pattern) =>
    until(async () => pattern.test((await page.locator(selector).allTextContents()).join('\n')));
  const press = (name) => page.getByRole('button', {name, exact: true}).dispatchEvent('click');
  const choose = (files) => page.setInputFiles('#model-files', files);
  const boneWhere = (avatar, bone, condition) => until(async () => {
    const drawn = await drawnBone(page, avatar, bone);
    return drawn && condition(drawn) && drawn;
  });

  step('says what to do in an empty room', () => shows('#notice', /Drop a model/));

  step('refuses a file that is no model, with the cause', async () => {
    await choose({name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('milk, eggs')});
    await shows('#messages .error', /not a/);
  });

  step('makes a skinned avatar of a dropped model, and keeps its name as text', async () => {
    const dataTransfer = await page.evaluateHandle(([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
      return transfer;
    }, [`${NAME}.glb`, readFileSync(programs.mannequin, 'base64')]);
    await page.dispatchEvent('body', 'drop', {dataTransfer});
    await shows('#avatar-summary', /skinned/);
    assert.equal(await page.textContent('#avatar-name'), NAME);
    assert.equal(await page.locator('img').count(), 1);
    await shows('#bone-count', /55 of 55/);
    await shows('#bones', /upper_arm_l/);
  });

  step('plays an action', async () => {
    await press('T pose');
    const hand = await boneWhere(NAME, 'hand_l', ({x}) => x < -0.7);
    assert.ok(Math.abs(hand.y - 1.425) < 0.03 && hand.error < 1e-4, JSON.stringify(hand));
  });

  step('equips an item, and draws it in the hand', async () => {
    const before = await countDrawnMeshes(page);
    await page.getByLabel('Right hand').selectOption('sword');
    await until(async () => await countDrawnMeshes(page) > before);
    assert.match(await programs.sinew('avatar', 'get', NAME), /items\/sword/);
  });

  step('moves the avatar by its dragged head', async () => {
    await press('Drag head and hands');
    const handle = page.getByTitle('Head', {exact: true});
    await boneWhere(NAME, 'head', ({y}) => y > 1.5);
    await handle.hover();
    const {x, y} = await handle.boundingBox();
    await page.mouse.down();
    await page.mouse.move(x, y + 170);
    await page.mouse.up();
    await boneWhere(NAME, 'hips', ({y: height}) => height < 0.7);
  });

  step('shows each layer when it is switched on', async () => {
    const plain = await countDrawnMeshes(page);
    for (const layer of ['Skeleton', 'Capsules', 'Sockets', 'Targets']) {
      await press(layer);
      await until(async () => await countDrawnMeshes(page) > plain);
      await press(layer);
      await until(async () => await countDrawnMeshes(page) === plain);
    }
    await press('Stop dragging');
  });

  step('shows rate and latency of a live avatar, and drags only a copy of it', async () => {
    await programs.addMannequin('live');
    const replay = programs.replayOnto('live');
    await page.getByRole('button', {name: /^live/}).dispatchEvent('click');
    await shows('#roster', /live\d+ Hz/);
    await shows('#latency', /^\d+\.\d$/);
    await press('Drag head and hands');
    await shows('#avatar-name', /live-copy/);
    await press('Stop dragging');
    await until(async () => !/live-copy/.test(await page.textContent('#roster')));
    assert.equal(replay.exitCode, null);
    await stop(replay);
  });

  step('says when the daemon is gone, and carries on when it is back', async () => {
    await stop(programs.daemon);
    await shows('#notice', /./);
    await programs.startDaemon();
    await shows('#notice', /^$/);
    for (const avatar of ['live', NAME]) await programs.sinew('avatar', 'remove', avatar);
    await shows('#notice', /Nobody is here/);
  });

  const skip = !process.env.SINEW_SHARED_DIR && !existsSync(shared) &&
      `needs the third-party data set in ${shared}`;
  step('skins other formats, and falls back to capsules', async () => {
    const file = (name) => join(shared, 'rigs', name);
    for (const [name, drawn] of [
      ['vrm0_cryptovoxels.vrm', /skinned/], ['draco_quaternius_astronaut.glb', /skinned/],
      ['mixamo_xbot.fbx', /skinned/], ['mmd_gene.pmx', /capsules/],
    ]) {
      const id = name.split('.')[0];
      await choose(file(name));
      await shows('#avatar-name', new RegExp(id));
      await shows('#avatar-summary', drawn);
      if (drawn.test('skinned')) await boneWhere(id, 'forearm_r', ({error}) => error < 1e-3);
      else await until(async () => await countDrawnMeshes(page) > 30);
      await programs.sinew('avatar', 'remove', id);
    }
  }, {skip});
});
