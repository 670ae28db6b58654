import {Group, Vector3} from 'three';

import {api} from './api';
import {AvatarView} from './avatar_view';
import {causeOf, pause} from './dom';
import {type Avatar, idOf, type RoomChanges} from './messages';

const COLOURS = ['#ff9d5c', '#5cb8ff', '#7fdc9a', '#c9a0ff', '#ffd95c', '#ff8fb0', '#5ce0d8'];
const RETRY_MS = 1000;
const ARRIVAL_POLL_MS = 50;
const ELBOW_ROOM_METRES = 1.4;

/** The room's avatars, kept up to date, and which of them is selected. */
export class Room {
  readonly group = new Group();
  readonly avatars = new Map<string, AvatarView>();
  name = '';
  /** Why no poses can come; empty while they can. */
  fault = 'Connecting…';
  selected?: AvatarView;
  /** Counts arrivals, departures and changes of selection. */
  revision = 0;

  select(avatar?: AvatarView): void {
    this.selected?.setSelected(false);
    this.selected = avatar;
    avatar?.setSelected(true);
    this.revision++;
  }

  /** Asks for the newest poses once for each picture, so a hidden tab asks for none. */
  async follow(nextPicture: () => Promise<void>): Promise<never> {
    for (let seen = 0;;) {
      const asked = performance.now();
      try {
        const changes = await api.changesSince(seen);
        seen = changes.version;
        this.apply(changes, Math.max(0, performance.now() - asked - changes.held_ms) / 2);
        await nextPicture();
      } catch (error) {
        this.fault = causeOf(error);
        seen = 0;
        await pause(RETRY_MS);
      }
    }
  }

  /** Creates an avatar with a free name like `id` on a free spot, and selects it. */
  async add(id: string, state: Avatar): Promise<AvatarView> {
    const taken = new Set([...this.avatars.keys()].map(idOf));
    let freeId = id;
    for (let number = 2; taken.has(freeId); number++) freeId = `${id}-${number}`;
    const {x, z} = this.freeSpot();
    const {name} = await api.createAvatar(freeId, {...state, origin: {position: {x, z}}});
    for (;;) {
      const avatar = this.avatars.get(name);
      if (avatar?.frame) {
        this.select(avatar);
        return avatar;
      }
      await api.avatar(name);  // Throws if it has gone already.
      await pause(ARRIVAL_POLL_MS);
    }
  }

  /** Tries the origin, then rows in front of it from the middle outward. */
  private freeSpot(): Vector3 {
    const others = [...this.avatars.values()].map((avatar) => avatar.placeOf('hips').setY(0));
    for (let index = 0;; index++) {
      const column = [0, -1, 1][index % 3] ?? 0;
      const spot = new Vector3(column, 0, -Math.floor(index / 3)).multiplyScalar(1.6);
      if (others.every((other) => other.distanceTo(spot) > ELBOW_ROOM_METRES)) return spot;
    }
  }

  private apply(changes: RoomChanges, returnTripMs: number): void {
    this.name = changes.room;
    this.fault = changes.connected ? '' : changes.error || 'Connecting to the daemon…';
    const present = new Set(changes.avatars.map(({name}) => name));
    for (const avatar of this.avatars.values()) if (!present.has(avatar.name)) this.drop(avatar);
    for (const {name, layout, frame, age_ms: ageMs = 0} of changes.avatars) {
      let avatar = this.avatars.get(name);
      if (layout && avatar?.layout.rig === layout.rig) {
        avatar.setLayout(layout);
      } else if (layout) {
        if (avatar) this.drop(avatar);
        avatar = this.admit(new AvatarView(name, layout, this.rarestColour()));
      }
      if (frame) avatar?.setFrame(frame);
      avatar?.meter.note(frame, ageMs + returnTripMs);
    }
    if (!this.selected && this.avatars.size > 0) this.select([...this.avatars.values()][0]);
  }

  private rarestColour(): string {
    const uses = (colour: string): number =>
      [...this.avatars.values()].filter((avatar) => avatar.colour === colour).length;
    return COLOURS.reduce((rarest, colour) => uses(colour) < uses(rarest) ? colour : rarest);
  }

  private admit(avatar: AvatarView): AvatarView {
    this.avatars.set(avatar.name, avatar);
    this.group.add(avatar);
    this.revision++;
    return avatar;
  }

  private drop(avatar: AvatarView): void {
    if (avatar === this.selected) this.select(undefined);
    this.avatars.delete(avatar.name);
    avatar.discard();
    this.revision++;
  }
}
