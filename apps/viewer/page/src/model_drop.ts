// Turns a file that a person drops or chooses into a rig and an avatar.

import {api} from './api';
import type {AvatarView} from './avatar_view';
import {attempt, byId, showMessage} from './dom';
import type {Room} from './room';

const LONGEST_ID = 28;  // Characters, of up to four bytes each.

interface GltfReferences {
  buffers?: {uri?: string}[];
  images?: {uri?: string}[];
}

function toDataUri(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve(reader.result as string);
    reader.onerror = (): void => reject(new Error('a dropped file could not be read'));
    reader.readAsDataURL(file);
  });
}

/** Puts the buffers and images that came with a .gltf file inside it. */
async function packGltf(model: File, files: File[]): Promise<Blob> {
  const gltf = JSON.parse(await model.text()) as GltfReferences;
  for (const entry of [...gltf.buffers ?? [], ...gltf.images ?? []]) {
    if (!entry.uri || entry.uri.startsWith('data:')) continue;
    const name = decodeURIComponent(entry.uri).split(/[/\\]/).pop();
    const file = files.find((candidate) => candidate.name === name);
    if (file) {
      entry.uri = await toDataUri(file);
    } else if (gltf.buffers?.includes(entry)) {
      throw new Error(`${model.name} needs ${entry.uri}: drop them together.`);
    }
  }
  return new Blob([JSON.stringify(gltf)]);
}

function avatarIdFor(file: File): string {
  const stem = file.name.replace(/\.[^.]*$/, '').replace(/[\p{Cc}/]/gu, '');
  return /^[-.]*$/.test(stem) ? 'avatar' : Array.from(stem).slice(0, LONGEST_ID).join('');
}

async function addModel(room: Room, model: File, files: File[]): Promise<AvatarView> {
  const progress = showMessage(`Measuring ${model.name}…`);
  try {
    const bytes = /\.gltf$/i.test(model.name) ? await packGltf(model, files) : model;
    const rig = await api.registerRig(model.name, bytes);
    return await room.add(avatarIdFor(model), {rig: rig.name});
  } finally {
    progress.remove();
  }
}

export function acceptModels(room: Room, onAdded: (avatar: AvatarView) => void): void {
  const addAll = async (files: File[]): Promise<void> => {
    const models = files.filter(({name}) => !/\.(bin|png|jpe?g|webp|ktx2|tga)$/i.test(name));
    // With no likely model among them, the daemon says what is wrong with the first.
    for (const model of models.length > 0 ? models : files.slice(0, 1)) {
      onAdded(await addModel(room, model, files));
    }
  };
  const picker = byId('model-files') as HTMLInputElement;
  byId('add-model').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    attempt(addAll([...picker.files ?? []]));
    picker.value = '';
  });
  const zone = byId('drop-zone');
  addEventListener('dragover', (event) => {
    event.preventDefault();
    zone.hidden = false;
  });
  addEventListener('dragleave', () => { zone.hidden = true; });
  addEventListener('drop', (event) => {
    event.preventDefault();
    zone.hidden = true;
    attempt(addAll([...event.dataTransfer?.files ?? []]));
  });
}
