// The panel of the selected avatar.

import {api} from './api';
import type {AvatarView} from './avatar_view';
import {attempt, byId, inWords, make, setPressed, setText} from './dom';
import type {Drag} from './drag';
import {idOf, type Item, type Layout, type Rig} from './messages';

const NOTICEABLE_MISS_METRES = 0.02;
const BONE_TEST = /_(plus|minus)_\d+$/;

async function play(avatar: AvatarView, action: string): Promise<void> {
  await api.playAction(avatar.name, action);
  avatar.action = action;
}

function summaryOf(avatar: AvatarView): string {
  if (!avatar.rig) return '';
  const {name, display_name: title = idOf(name).slice(0, 12)} = avatar.rig;
  const drawn = avatar.isSkinned ? 'skinned' : avatar.modelFault ? 'capsules' : 'loading…';
  return `${title} · ${avatar.layout.joints.length} joints · ${drawn}`;
}

function notesOn({frame, meter, modelFault, action}: AvatarView): string {
  const notes = modelFault ? [`Drawn as capsules: ${modelFault}.`] : [];
  if (frame?.tracking_lost && meter.hertz && !action) notes.push('The head is not tracked.');
  for (const hand of ['left_hand', 'right_hand'] as const) {
    const miss = frame?.[hand]?.miss ?? 0;
    if (miss < NOTICEABLE_MISS_METRES) continue;
    notes.push(`${inWords(hand)} is ${(100 * miss).toFixed(0)} cm from its target.`);
  }
  return notes.join(' ');
}

function showBoneMap({bones = [], warnings = []}: Rig, canonical: string[]): void {
  const counted = ['', ', 1 warning'][warnings.length] ?? `, ${warnings.length} warnings`;
  setText(byId('bone-count'), `${bones.length} of ${canonical.length}${counted}`);
  byId('bone-count').classList.toggle('warning', warnings.length > 0);
  byId('rig-warnings').replaceChildren(...warnings.map((warning) => make('li', '', warning)));
  byId('bones').replaceChildren(...bones.map(({bone, node = '', found_by: tier = ''}) =>
    make('tr', '', ...[bone, node, tier].map((text) => make('td', '', text)))));
  const absent = canonical.filter((name) => !bones.some(({bone}) => bone === name));
  setText(byId('absent-bones'), absent.length > 0 ? `Absent: ${absent.join(', ')}` : '');
}

function slotChooser(avatar: AvatarView, slot: string, items: Item[]): HTMLElement {
  const carried = (): string | undefined =>
    avatar.layout.items?.find((item) => item.slot === slot)?.item;
  const ids = items.filter(({slots}) => slots?.includes(slot)).map(({name}) => idOf(name));
  const chooser = make('select', '', new Option('empty', ''));
  for (const id of new Set([...ids, carried() ?? ''])) if (id) chooser.add(new Option(id, id));
  chooser.value = carried() ?? '';
  const change = async (id: string): Promise<void> => {
    chooser.value = carried() ?? '';  // The avatar's next layout says what came of it.
    await (id ? api.equip(avatar.name, slot, `items/${id}`) : api.unequip(avatar.name, slot));
  };
  chooser.addEventListener('change', () => attempt(change(chooser.value)));
  return make('label', 'quiet', inWords(slot), chooser);
}

export class Inspector {
  private avatar?: AvatarView;
  private shownLayout?: Layout;
  private readonly actionButtons = new Map<string, HTMLElement>();

  constructor(private readonly drag: Drag) {
    byId('drag').addEventListener('click', () => {
      if (drag.avatar) drag.stop();
      else if (this.avatar) attempt(drag.run(this.avatar));
    });
    byId('remove').addEventListener('click', () => {
      const name = this.avatar?.name;
      if (name && confirm(`Delete ${idOf(name)} from the daemon?`)) attempt(api.deleteAvatar(name));
    });
  }

  refresh(avatar?: AvatarView): void {
    this.avatar = avatar;
    byId('inspector').hidden = !avatar;
    if (!avatar) return;
    setText(byId('avatar-name'), idOf(avatar.name));
    setText(byId('avatar-summary'), summaryOf(avatar));
    setText(byId('avatar-notes'), notesOn(avatar));
    setText(byId('rate'), avatar.meter.hertz?.toFixed(0) ?? '–');
    setText(byId('latency'), avatar.meter.latencyMs?.toFixed(1) ?? '–');
    setText(byId('drag'), this.drag.avatar ? 'Stop dragging' : 'Drag head and hands');
    setPressed(byId('drag'), this.drag.avatar !== undefined);
    for (const [name, button] of this.actionButtons) setPressed(button, name === avatar.action);
    if (avatar.rig && avatar.layout !== this.shownLayout) {
      this.shownLayout = avatar.layout;
      byId('slots').inert = true;  // They may still be another avatar's.
      attempt(this.fillSlots(avatar));
      attempt(this.fillRest(avatar, avatar.rig));
    }
  }

  private async fillSlots(avatar: AvatarView): Promise<void> {
    const items = await api.items();
    if (avatar !== this.avatar) return;
    const slots = new Set([...items.flatMap((item) => item.slots ?? []),
                           ...(avatar.layout.items ?? []).map((item) => item.slot)]);
    byId('slots').replaceChildren(...[...slots].map((slot) => slotChooser(avatar, slot, items)));
    byId('slots').inert = false;
  }

  private async fillRest(avatar: AvatarView, rig: Rig): Promise<void> {
    const [bones, actions] = await Promise.all([api.bones(), api.actions()]);
    if (avatar === this.avatar) showBoneMap(rig, bones);
    for (const action of actions) if (!this.actionButtons.has(action)) this.addAction(action);
  }

  private addAction(action: string): void {
    const button = make('button', '', inWords(action));
    button.addEventListener('click', () => {
      const {avatar} = this;
      if (avatar) attempt(play(avatar, avatar.action === action ? '' : action));
    });
    byId(BONE_TEST.test(action) ? 'axis-tests' : 'actions').append(button);
    this.actionButtons.set(action, button);
  }
}
